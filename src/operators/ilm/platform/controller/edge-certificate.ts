import { CERTIFICATE } from '../../../../core/foreign-types';
import type { KubeObject } from '../../../../core/objects';
import { creatorsOf } from '../../../../kube/ssa/managed-fields';
import { controllerOf } from '../../../../kube/ssa/stamp';
import { edgeNeedsCertManager, edgeTlsSecret } from '../features';
import { isMadeByShim, sparesEdgeSecret } from '../render/edge/certificate';
import type { Run } from './run';

const CONDITION = 'EdgeCertificateManaged';

/** The shim leaves alone a Certificate that its Ingress does not control, and the spec is untouched, so nothing is reissued. */
async function takeOver({ pass, platform }: Run, cached: KubeObject): Promise<void> {
  const live = await pass.client.get(CERTIFICATE, cached.metadata);
  if (!isMadeByShim(platform, live)) return;
  const { managedFields = [], resourceVersion } = live.metadata;
  const { apiVersion, kind, metadata } = platform;
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
  // Written in the shim's name, so that our first apply takes over all of the shim's fields and can later remove them.
  const [fieldManager] = creatorsOf(managedFields, controllerOf(live)!.uid);
  await pass.patch(CERTIFICATE, live.metadata, { metadata: { resourceVersion, ownerReferences } }, { fieldManager });
}

/** Makes the Platform the owner of what cert-manager made for its Ingress. One that is not wanted is then pruned. */
export async function takeOverShimCertificates(run: Run): Promise<void> {
  const { pass, platform } = run;
  if (!edgeNeedsCertManager(platform.spec)) return;
  for (const live of pass.list(CERTIFICATE).filter((each) => isMadeByShim(platform, each))) await takeOver(run, live);
}

export function reportSparedSecret({ pass, platform, facts }: Run): void {
  const { spec } = platform;
  if (!sparesEdgeSecret({ ...facts, platform, spec })) return pass.removeCondition(CONDITION);
  const message =
    `Secret ${edgeTlsSecret(spec)} was not issued for this Platform, so the edge serves it as it is and the operator does not renew it. ` +
    'Set spec.edge.tls.source to secret to keep it so, or name an unused Secret in spec.edge.tls.secretRef.';
  pass.setCondition({ type: CONDITION, status: false, reason: 'SecretNotOurs', message });
  pass.event('Warning', 'SecretNotOurs', message);
}
