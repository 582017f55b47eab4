import { CustomResource, type CustomResourceOptions, type dynamic } from '@pulumi/pulumi';
import { unsubscribe } from '../../cluster/olm/subscriptions';
import type { LiveSubscription } from '../../cluster/olm/state';
import { KubeClient } from '../../kube/client';
import { kubeconfigConnection } from '../../kube/kubeconfig';
import { configuredChoice } from './provider';

/**
 * What Pulumi's dynamic provider runs, in the project's folder. Users' state holds this text, so it only points at
 * the installed package, and `olmProvider` keeps its name.
 */
const PROVIDER = `exports.handler = () => require('node:module').createRequire(process.cwd() + '/')('keelson/pulumi').olmProvider();`;

const REMOVAL_TIMEOUT_MS = 5 * 60_000;

/**
 * Represents the ClusterServiceVersion that OLM creates for a Subscription, which would keep running after a destroy. A
 * destroy does not run the program, so only a resource can delete it.
 */
export class OlmInstallation extends CustomResource {
  constructor({ metadata, spec }: LiveSubscription, options: CustomResourceOptions) {
    const target = `${metadata.namespace}/${spec.name}`;
    super('pulumi-nodejs:dynamic/keelson:OlmInstallation', target, { __provider: PROVIDER, target }, options);
  }
}

/** Only for Pulumi itself to call. */
export function olmProvider(): dynamic.ResourceProvider {
  let config: dynamic.Config;
  return {
    configure: async (request) => void (config = request.config),
    create: async ({ target }: { target: string }) => ({ id: target, outs: { target } }),
    async delete(id) {
      const [namespace, name] = id.split('/') as [string, string];
      const choice = configuredChoice(process.cwd(), { get: (key) => config.get(`kubernetes:${key}`) });
      const client = new KubeClient(await kubeconfigConnection(choice));
      await unsubscribe({ client, timeoutMs: REMOVAL_TIMEOUT_MS, progress: console.error }, name, namespace);
    },
  };
}
