import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { CRD } from '../../../src/core/builtin-types';
import { ISSUER } from '../../../src/core/foreign-types';
import { isOfType } from '../../../src/core/objects';
import type { ControlPlane } from '../../../src/testing/control-plane';
import { eventually } from '../../../src/testing/eventually';
import type { StandIn } from '../../../src/testing/kubelet';
import { freePort, Server } from '../../../src/testing/process';
import { CATALOG } from '../../../src/upstream/catalog';
import { readObjects } from '../../../src/yaml/files';
import { upstreamPath } from '../needs';
import { RELAY } from '../node-rig';

export const REAL_CERT_MANAGER = ['upstream', 'cert-manager'] as const;

// The webhook has no flag for its address, so it gets a network of its own.
const SEALED = 'ip link set lo up; "$0" "$1" "$2" "$3" "$4" "$5" & shift 5; exec "$@"';

/**
 * Installs cert-manager's CRDs and webhooks on a control plane, and runs its real controller and webhook. It has the
 * self-signed and CA issuers. A ClusterIssuer's Secrets are in the namespace `default`.
 */
export async function runCertManager(plane: ControlPlane): Promise<StandIn> {
  const { urls, version, probe } = CATALOG.certManager;
  const manifest: any[] = readObjects(upstreamPath(urls(version)[0]!.replace('https://', ''))).map(
    ({ object }) => object,
  );
  await plane.apply(manifest.filter((object) => isOfType(object, CRD)));

  const [port, healthPort] = [await freePort(), await freePort()];
  const folder = mkdtempSync(join(plane.folder, 'cert-manager-'));
  const [api, apiSocket, webhook, webhookSocket] = [
    { host: '127.0.0.1', port: Number(new URL(plane.access.url).port) },
    { path: join(folder, 'api.sock') },
    { host: '127.0.0.1', port },
    { path: join(folder, 'webhook.sock') },
  ].map((address) => JSON.stringify(address)) as [string, string, string, string];
  const servers = [
    new Server(process.execPath, [RELAY, apiSocket, api, webhook, webhookSocket]),
    new Server('unshare', [
      ...[
        '--map-root-user',
        '--net',
        'sh',
        '-c',
        SEALED,
        process.execPath,
        RELAY,
        api,
        apiSocket,
        webhookSocket,
        webhook,
      ],
      ...['cert-manager', 'webhook', `--kubeconfig=${plane.kubeconfig}`, `--secure-port=${port}`],
      // The API server's own certificate is good for loopback.
      `--tls-cert-file=${join(plane.folder, 'certs/apiserver.crt')}`,
      `--tls-private-key-file=${join(plane.folder, 'certs/apiserver.key')}`,
    ]),
  ];
  const stop = async () => void (await Promise.all(servers.map((server) => server.stop())));

  try {
    const configurations = manifest
      .filter(({ webhooks }) => webhooks)
      .map((object) => ({
        ...object,
        metadata: { name: object.metadata.name },
        webhooks: object.webhooks.map((one: any) => ({
          ...one,
          clientConfig: {
            url: `https://127.0.0.1:${port}${one.clientConfig.service.path}`,
            caBundle: btoa(plane.access.ca),
          },
        })),
      }));
    await plane.apply(configurations);
    const empty = { ...probe!.object, metadata: { name: 'probe', namespace: 'default' }, spec: {} };
    const refuses = () =>
      expect(plane.client.apply(ISSUER, empty, { dryRun: true })).rejects.toThrow('denied the request');
    await servers[1]!.untilReady((signal) => eventually(refuses, { signal, timeoutMs: 120_000, intervalMs: 300 }));
  } catch (error) {
    await stop();
    throw error;
  }
  const flags = ['--cluster-resource-namespace=default', `--internal-healthz-listen-address=127.0.0.1:${healthPort}`];
  servers.push(new Server('cert-manager', ['controller', ...flags], { env: { KUBECONFIG: plane.kubeconfig } }));
  return { stop };
}
