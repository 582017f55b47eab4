import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { output } from '../../../src/testing/process';
import { tool } from '../../../src/tools/tools';
import { readObjects } from '../../../src/yaml/files';
import { upstreamPath } from '../needs';
import { INSIDE_URL, type NodeRig } from '../node-rig';

/** Applies a tool's CRDs from these folders of the mirror, and makes its namespace and account. Gives how it connects. */
export async function prepareFor(rig: NodeRig, namespace: string, crdFolders: string[]) {
  const crds = crdFolders
    .map((folder) => upstreamPath('crds', folder))
    .flatMap((folder) => readdirSync(folder).flatMap((file) => readObjects(join(folder, file))));
  const account = { name: 'controller', namespace };
  const rbac = 'rbac.authorization.k8s.io';
  await rig.apply([
    ...crds.map(({ object }) => object),
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: account },
    {
      apiVersion: `${rbac}/v1`,
      kind: 'ClusterRoleBinding',
      metadata: { name: namespace },
      roleRef: { apiGroup: rbac, kind: 'ClusterRole', name: 'cluster-admin' },
      subjects: [{ kind: 'ServiceAccount', ...account }],
    },
  ]);
  // An account of its own puts the tool's writes in the audit log.
  const kubeconfig = rig.writeKubeconfig({ url: INSIDE_URL, token: await rig.tokenFor(account) });
  await output(tool('kubectl'), [
    '--kubeconfig',
    kubeconfig,
    'config',
    'set-context',
    'test',
    '--namespace',
    namespace,
  ]);
  return { kubeconfig, user: `system:serviceaccount:${namespace}:${account.name}` };
}
