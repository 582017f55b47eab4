import { once } from 'node:events';
import { createServer, type Server, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { resourceType } from '../../../src/core/objects';
import type { KubeClient } from '../../../src/kube/client';
import type { StandIn } from '../../../src/testing/kubelet';
import { issueCertificate } from './x509';

const CONFIGURATION = resourceType<any>(
  'admissionregistration.k8s.io/v1',
  'ValidatingWebhookConfiguration',
  'validatingwebhookconfigurations',
  'Cluster',
);

const REFERENCE = 'rabbitmqClusterReference';

/** The fields of each kind that cannot change. The first change of a `forbidden` one is named, else every `fixed` one. */
const RULES: Record<string, { forbidden: string[]; fixed?: string[] }> = {
  Vhost: { forbidden: ['name', REFERENCE] },
  User: { forbidden: [REFERENCE] },
  Permission: { forbidden: ['user', 'userReference', 'vhost', REFERENCE] },
  Exchange: { forbidden: ['name', 'vhost', REFERENCE], fixed: ['type', 'autoDelete', 'durable'] },
  Queue: { forbidden: ['name', 'vhost', REFERENCE], fixed: ['type', 'autoDelete', 'durable', 'arguments'] },
  Binding: {
    forbidden: ['vhost', REFERENCE],
    fixed: ['source', 'destination', 'destinationType', 'routingKey', 'arguments'],
  },
};

/** Why the topology operator 1.19.2 refuses this object, or this change of `old`. */
export function topologyRefusal({ kind, metadata, spec }: any, old?: any): string | undefined {
  const forbid = (field: string, why: string) =>
    `${kind.toLowerCase()}s.rabbitmq.com "${metadata.name}" is forbidden: spec.${field}: Forbidden: ${why}`;
  if (kind === 'Permission' && Boolean(spec.user) === Boolean(spec.userReference)) {
    return 'spec.user and userReference: Required value: must specify exactly one of spec.user and spec.userReference';
  }
  if (!old) {
    if (kind === 'Queue' && spec.type === 'quorum' && !spec.durable)
      return forbid('durable', 'Quorum queues must be durable');
    const { name, connectionSecret } = spec[REFERENCE];
    if (Boolean(name) !== Boolean(connectionSecret)) return undefined;
    return 'invalid RabbitmqClusterReference: must provide exactly one of name and connectionSecret';
  }
  // Go cannot tell an absent field from an empty one.
  const hasChanged = (field: string) => !isDeepStrictEqual(spec[field] || undefined, old.spec[field] || undefined);
  const { forbidden, fixed = [] } = RULES[kind];
  const first = forbidden.find(hasChanged);
  if (first) return forbid(first, `updates on ${forbidden.join(', ')} are all forbidden`);
  const invalid = fixed
    .filter(hasChanged)
    .map((field) => `spec.${field}: Invalid value: ${JSON.stringify(spec[field] ?? null)}: ${field} cannot be updated`);
  return invalid.length > 1 ? `[${invalid.join(', ')}]` : invalid[0];
}

/** Answers admission reviews on a free loopback port. */
export async function listenAsTopologyWebhook(tls: ServerOptions): Promise<Server> {
  const server = createServer(tls, async (request, response) => {
    const review: any = await json(request).catch(() => undefined);
    if (!review) return;
    const { uid, object, oldObject } = review.request;
    const message = topologyRefusal(object, oldObject);
    const answer = { uid, allowed: !message, status: message && { code: 403, reason: 'Forbidden', message } };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ apiVersion: review.apiVersion, kind: review.kind, response: answer }));
  });
  // The API server does not repeat a call whose idle connection was closed under it.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** Serves the topology operator's admission webhook on loopback, for the whole cluster, until it is stopped. */
export async function playTopologyWebhook(client: KubeClient): Promise<StandIn> {
  const pair = issueCertificate({ commonName: 'webhook', ipAddresses: ['127.0.0.1'], isCA: true });
  const server = await listenAsTopologyWebhook(pair);
  const webhooks = Object.keys(RULES).map((kind) => ({
    name: `v${kind.toLowerCase()}.kb.io`,
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    failurePolicy: 'Fail',
    timeoutSeconds: 30,
    clientConfig: { url: `https://127.0.0.1:${(server.address() as AddressInfo).port}/`, caBundle: btoa(pair.cert) },
    rules: [
      {
        apiGroups: ['rabbitmq.com'],
        apiVersions: ['v1beta1'],
        operations: ['CREATE', 'UPDATE'],
        resources: [`${kind.toLowerCase()}s`],
      },
    ],
  }));
  const { apiVersion, kind } = CONFIGURATION;
  const configuration = { apiVersion, kind, metadata: { name: 'topology-stand-in' }, webhooks };
  await client.apply(CONFIGURATION, configuration);
  return {
    async stop() {
      await client.delete(CONFIGURATION, configuration).catch(() => {});
      server.close().closeAllConnections();
    },
  };
}
