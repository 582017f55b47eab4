import * as types from '../../../src/core/foreign-types';
import type { KubeObject, ResourceType } from '../../../src/core/objects';
import type { KubeClient } from '../../../src/kube/client';
import type { StandIn } from '../../../src/testing/kubelet';
import { certManager } from './cert-manager';
import { cloudNativePg } from './cloudnative-pg';
import { Controllers, type Failure } from './controller';
import { keycloak } from './keycloak';
import { rabbitMq } from './rabbitmq-cluster';
import { rabbitMqTopology } from './rabbitmq-topology';
import { router } from './router';

export { type Failure, login } from './controller';
export { playTopologyWebhook } from './topology-webhook';

/** The kinds of each upstream operator that a Platform uses. Give them to `upstreamCrds`. */
export const UPSTREAM_KINDS = {
  certManager: [types.ISSUER, types.CERTIFICATE],
  cloudNativePg: [types.CNPG_CLUSTER, types.CNPG_POOLER, types.CNPG_DATABASE],
  rabbitMq: [types.RABBITMQ_CLUSTER],
  rabbitMqTopology: [
    types.RABBITMQ_VHOST,
    types.RABBITMQ_USER,
    types.RABBITMQ_PERMISSION,
    types.RABBITMQ_EXCHANGE,
    types.RABBITMQ_QUEUE,
    types.RABBITMQ_BINDING,
  ],
  keycloak: [types.KEYCLOAK, types.KEYCLOAK_REALM_IMPORT],
} satisfies Record<string, ResourceType[]>;

const OPERATORS = { certManager, cloudNativePg, rabbitMq, rabbitMqTopology, keycloak, router };

export type UpstreamName = keyof typeof OPERATORS;

export interface UpstreamOptions {
  /** All namespaces when omitted. */
  readonly namespace?: string;
  /** The stand-ins to run; all when omitted. Each waits for its CRDs. */
  readonly only?: readonly UpstreamName[];
  /** Objects for which it is false get no answer until it turns true. */
  readonly serves?: (operator: UpstreamName, object: KubeObject) => boolean;
}

export interface Upstream extends StandIn {
  /** Makes this go wrong in a namespace, for the object of that name or for all, until the result is called. */
  fail(failure: Failure, namespace: string, name?: string): () => void;
}

/** Stands in for the upstream operators, with the writes that they make to their own kinds. */
export function playUpstream(client: KubeClient, options: UpstreamOptions = {}): Upstream {
  const { namespace, only, serves = () => true } = options;
  const failures = new Set<string>();
  const chosen = Object.entries(OPERATORS).filter(([name]) => only?.includes(name as UpstreamName) ?? true);
  const controllers = new Controllers(chosen, {
    client,
    namespace,
    serves,
    fails: (failure, { metadata }) =>
      ['', metadata.name].some((name) => failures.has(`${failure}/${metadata.namespace}/${name}`)),
  });
  return {
    stop: () => controllers.stop(),
    fail(failure, namespace, name = '') {
      const key = `${failure}/${namespace}/${name}`;
      failures.add(key);
      controllers.reconcileAll();
      return () => {
        failures.delete(key);
        controllers.reconcileAll();
      };
    },
  };
}
