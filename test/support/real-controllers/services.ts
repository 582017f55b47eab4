import type { AddressInfo } from 'node:net';
import { createSecureContext } from 'node:tls';
import { ENDPOINT_SLICE, SECRET, SERVICE } from '../../../src/core/builtin-types';
import { KEYCLOAK } from '../../../src/core/foreign-types';
import { repeat, type StandIn } from '../../../src/testing/kubelet';
import { CATALOG } from '../../../src/upstream/catalog';
import type { NodeRig } from '../node-rig';
import { NODE_IP } from '../node-rig/configuration';
import type { KeycloakDouble } from '../upstream-operators/keycloak-double';
import { listenAsTopologyWebhook } from '../upstream-operators/topology-webhook';

/** Sends a Service's traffic to a port of the node. */
function route({ client }: NodeRig, { namespace, name, uid }: any, port: { name?: string; port: number }) {
  return client.apply(ENDPOINT_SLICE, {
    apiVersion: ENDPOINT_SLICE.apiVersion,
    kind: ENDPOINT_SLICE.kind,
    metadata: {
      namespace,
      name: `${name}-stand-in`,
      labels: { 'kubernetes.io/service-name': name },
      ownerReferences: [{ apiVersion: 'v1', kind: 'Service', name, uid }],
    },
    addressType: 'IPv4',
    endpoints: [{ addresses: [NODE_IP], conditions: { ready: true } }],
    ports: [port],
  } as any);
}

/** Gives each Keycloak the Service that its operator would make, with the double behind it. */
export function serveKeycloak(node: NodeRig, double: KeycloakDouble): StandIn {
  const [port] = Object.values(double.service);
  const served = new Set<string | undefined>();
  node.relayIn(port!);
  return repeat(async () => {
    for (const { metadata } of await node.client.list(KEYCLOAK, { metadataOnly: true })) {
      if (served.has(metadata.uid)) continue;
      const service = await node.client.apply(SERVICE, {
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { namespace: metadata.namespace, name: `${metadata.name}-service` },
        spec: { ports: [{ name: 'http', port: 8080 }] },
      });
      await route(node, service.metadata, { name: 'http', port: port! });
      served.add(metadata.uid);
    }
  }, 1000);
}

/**
 * Answers behind the topology operator's own Service, with the certificate that the real cert-manager issues for
 * it. So its webhook works only once cert-manager has done its part.
 */
export async function serveTopologyWebhook(node: NodeRig): Promise<StandIn> {
  const { namespace } = CATALOG.rabbitMqTopology;
  const context = async () => {
    const { data } = await node.client.get(SECRET, { namespace, name: 'webhook-server-cert' });
    return createSecureContext({ cert: atob(data!['tls.crt']!), key: atob(data!['tls.key']!) });
  };
  const server = await listenAsTopologyWebhook({
    SNICallback: (_name, use) => void context().then((found) => use(null, found), use),
  });
  const { port } = server.address() as AddressInfo;
  node.relayIn(port);

  let routed: string | undefined;
  const routing = repeat(async () => {
    const { metadata, spec } = await node.client.get(SERVICE, {
      namespace,
      name: 'messaging-topology-webhook-service',
    });
    if (routed !== metadata.uid) await route(node, metadata, { name: spec!.ports![0]!.name, port });
    routed = metadata.uid;
  }, 1000);
  return {
    async stop() {
      await routing.stop();
      server.close().closeAllConnections();
    },
  };
}
