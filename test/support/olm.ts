import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import * as olm from '../../src/core/foreign-types';
import type { KubeClient } from '../../src/kube/client';
import { selfSignedCertificate } from '../../src/runtime/process/self-signed';
import type { TestCluster } from '../../src/testing/cluster';
import { eventually } from '../../src/testing/eventually';
import { repeat, type StandIn } from '../../src/testing/kubelet';
import { upstreamCrds } from './upstream-crds';

/** Stands in for OLM's controllers and its package server, over the real CRDs. It starts no pods. */

const { CATALOG_SOURCE, CLUSTER_SERVICE_VERSION: CSV, INSTALL_PLAN, OPERATOR_GROUP, SUBSCRIPTION } = olm;
const GROUP = 'packages.operators.coreos.com';

export const olmCrds = () => upstreamCrds(CATALOG_SOURCE, CSV, INSTALL_PLAN, OPERATOR_GROUP, SUBSCRIPTION);

export interface Offer {
  name: string;
  /** The oldest first. Each replaces the one before it. */
  versions: string[];
  catalog?: string;
  modes?: string[];
}

function manifestOf({ name, versions, catalog = 'hub', modes = ['AllNamespaces', 'OwnNamespace'] }: Offer) {
  const entries = versions.toReversed().map((version) => ({ name: `${name}.v${version}`, version }));
  const currentCSVDesc = {
    version: versions.at(-1),
    installModes: modes.map((type) => ({ type, supported: true })),
    customresourcedefinitions: { owned: [{ kind: 'Sample' }] },
  };
  const channels = [{ name: 'stable', currentCSV: entries[0]!.name, entries, currentCSVDesc }];
  const source = { catalogSource: catalog, catalogSourceNamespace: 'olm' };
  return { metadata: { name }, status: { packageName: name, ...source, defaultChannel: 'stable', channels } };
}

/** An aggregated API, as the real one is: no CRD could list two packages of one name. */
async function servePackages(cluster: TestCluster, offers: Offer[]) {
  const resources = [{ name: 'packagemanifests', kind: 'PackageManifest', namespaced: true, verbs: ['list'] }];
  const server = createServer(selfSignedCertificate('localhost'), ({ url }, response) => {
    const answer = url!.includes('/packagemanifests')
      ? { metadata: {}, items: offers.map(manifestOf) }
      : url!.startsWith(`/apis/${GROUP}/v1`) && { kind: 'APIResourceList', groupVersion: `${GROUP}/v1`, resources };
    response.writeHead(answer ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(answer || {}));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const metadata = { name: 'packageserver', namespace: 'default' };
  const service = { ...metadata, port: (server.address() as AddressInfo).port };
  const priorities = { groupPriorityMinimum: 2000, versionPriority: 15 };
  await cluster.apply([
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { type: 'ExternalName', externalName: 'localhost' } },
    {
      apiVersion: 'apiregistration.k8s.io/v1',
      kind: 'APIService',
      metadata: { name: `v1.${GROUP}` },
      spec: { group: GROUP, version: 'v1', service, insecureSkipTLSVerify: true, ...priorities },
    },
  ] as any);
  await eventually(async () => (await cluster.client.discover(`${GROUP}/v1`)).length > 0);
  return server;
}

async function advance(client: KubeClient, subscription: any, { name, versions }: Offer) {
  const { namespace, uid } = subscription.metadata;
  const { spec, status = {} } = subscription;
  const setStatus = (type: any, object: any, status: object) =>
    client.patch(type, object, { status }, { subresource: 'status' });
  const report = (changes: object) => setStatus(SUBSCRIPTION, subscription, { lastUpdated: new Date(), ...changes });
  const object = ({ apiVersion, kind }: any, metadata: object, spec: object): any => ({
    apiVersion,
    kind,
    metadata: { namespace, ...metadata },
    spec,
  });

  const names = versions.map((version) => `${name}.v${version}`);
  const next = status.installedCSV ? names[names.indexOf(status.installedCSV) + 1] : (spec.startingCSV ?? names.at(-1));
  if (!next) return;
  const isOrphaned =
    !status.currentCSV && (await client.list(CSV, { namespace })).some((csv) => names.includes(csv.metadata.name));
  if (!names.includes(next) || isOrphaned) {
    return report({
      conditions: [{ type: 'ResolutionFailed', status: 'True', message: 'constraints not satisfiable' }],
    });
  }

  const ref = { namespace, name: `install-${uid.slice(0, 5)}-${names.indexOf(next)}` };
  const plan = await client.find(INSTALL_PLAN, ref);
  if (!plan) {
    const approval = spec.installPlanApproval;
    const steps = { approval, approved: approval !== 'Manual', clusterServiceVersionNames: [next] };
    await client.create(INSTALL_PLAN, object(INSTALL_PLAN, ref, steps));
    return report({ currentCSV: next, installPlanRef: ref });
  }
  if (!plan.spec.approved) return;

  const labels = { [`operators.coreos.com/${name}.${namespace}`]: '' };
  const csv = object(CSV, { name: next, labels }, { displayName: name, install: { strategy: 'deployment' } });
  await client.apply(CSV, csv);
  const groups = await client.list(OPERATOR_GROUP, { namespace });
  await setStatus(
    CSV,
    csv,
    groups.length === 1 ? { phase: 'Succeeded' } : { phase: 'Failed', reason: 'OperatorGroups' },
  );
  if (groups.length !== 1) return;
  await report({ installedCSV: next });
  if (status.installedCSV) await client.delete(CSV, { namespace, name: status.installedCSV });
}

export async function playOlm(cluster: TestCluster, offers: Offer[]): Promise<StandIn> {
  const server = await servePackages(cluster, offers);
  const controller = repeat(async () => {
    for (const subscription of await cluster.client.list(SUBSCRIPTION)) {
      await advance(
        cluster.client,
        subscription,
        offers.find(({ name }) => name === subscription.spec.name)!,
      );
    }
  });
  return {
    async stop() {
      await controller.stop();
      server.close().closeAllConnections();
    },
  };
}
