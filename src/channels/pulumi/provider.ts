import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { Provider } from '@pulumi/kubernetes/provider';
import { Config, secret } from '@pulumi/pulumi';
import { KubeClient } from '../../kube/client';
import { type KubeconfigChoice, kubeconfigConnection } from '../../kube/kubeconfig';

/** Two connections to one cluster: the provider writes, and the client checks the results. */
export interface Cluster {
  readonly provider: Provider;
  readonly client: KubeClient;
}

/** The cluster of `kubernetes:kubeconfig` and `kubernetes:context`, or else the one that kubectl would use. */
export async function connectCluster(projectDir: string): Promise<Cluster> {
  const choice = configuredChoice(projectDir, new Config('kubernetes'));
  const client = new KubeClient(await kubeconfigConnection(choice));
  const provider = new Provider('cluster', {
    // Empty rather than unset, or the SDK would pass on KUBECONFIG as one path even where it lists several.
    kubeconfig: choice.contents ? secret(choice.contents) : (choice.kubeconfig ?? ''),
    context: choice.context,
    // Without an identifier, a new address in the kubeconfig counts as a new cluster, and all is replaced.
    clusterIdentifier: 'keelson',
    enableConfigMapMutable: true,
    enableSecretMutable: true,
    // Takes over what an earlier destroy left behind.
    upsertExistingObjects: true,
  });
  return { provider, client };
}

export function configuredChoice(
  projectDir: string,
  config: { get(key: string): string | undefined },
): KubeconfigChoice {
  const context = config.get('context');
  const kubeconfig = config.get('kubeconfig');
  if (!kubeconfig) return { context };
  if (/[\n{]/.test(kubeconfig)) return { context, contents: kubeconfig };
  return { context, kubeconfig: resolve(projectDir, kubeconfig.replace(/^~(?=\/)/, homedir())) };
}
