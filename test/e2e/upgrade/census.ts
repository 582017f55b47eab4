import { isDeepStrictEqual } from 'node:util';
import {
  CONFIG_MAP,
  DEPLOYMENT,
  INGRESS,
  POD,
  REPLICA_SET,
  SECRET,
  SERVICE,
  STATEFUL_SET,
} from '../../../src/core/builtin-types';
import { resourceType, type ResourceType } from '../../../src/core/objects';
import type { KubeClient } from '../../../src/kube/client';
import { Informer } from '../../../src/kube/informer';
import { ServedKinds } from '../../../src/kube/served-kinds';
import { CONNECTOR } from '../../../src/operators/ilm/connector/declaration';
import { PLATFORM } from '../../../src/operators/ilm/platform/declaration';
import { PROXY } from '../../../src/operators/ilm/proxy/declaration';
import { eventually } from '../../../src/testing/eventually';
import { UPSTREAM_KINDS } from '../../support/upstream-operators';
import type { Installation } from './installation';

const CERTIFICATE_REQUEST = resourceType('cert-manager.io/v1', 'CertificateRequest', 'certificaterequests');
const TYPES: ResourceType[] = [
  ...[PLATFORM, CONNECTOR, PROXY, DEPLOYMENT, STATEFUL_SET, REPLICA_SET, POD, SERVICE, INGRESS, SECRET, CONFIG_MAP],
  ...[CERTIFICATE_REQUEST, ...Object.values(UPSTREAM_KINDS).flat()],
];

/** Objects by a name such as `Deployment quickstart/core`, in which the scene stands for its namespace. */
export type Census = Record<string, any>;

function nameOf(scenes: Installation, { kind, metadata }: any): string | undefined {
  const [scene] = Object.entries(scenes).find(([, { namespace }]) => namespace === metadata.namespace) ?? [];
  return scene && `${kind} ${scene}/${metadata.name}`;
}

export async function takeCensus(client: KubeClient, scenes: Installation): Promise<Census> {
  const objects = (await Promise.all(TYPES.map((type) => client.list(type)))).flat();
  return Object.fromEntries(objects.map((object) => [nameOf(scenes, object), object]).filter(([name]) => name));
}

/** What `read` gives for each object of these kinds. */
export function valuesOf(census: Census, kinds: string[], read: (object: any) => unknown): Record<string, any> {
  const chosen = Object.entries(census).filter(([, { kind }]) => kinds.includes(kind));
  return Object.fromEntries(chosen.map(([name, object]) => [name, read(object)]));
}

/** The keys under which two records differ. */
export function differences(before: object = {}, after: object = {}): string[] {
  return Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
}

/** The workloads that have lost a pod. */
export function restartedWorkloads(before: Census, after: Census): string[] {
  const lost = Object.keys(before).filter(
    (name) => name.startsWith('Pod ') && before[name].metadata.uid !== after[name]?.metadata.uid,
  );
  // A pod's name is its workload's, and then a hash and a suffix or else an ordinal.
  return [...new Set(lost.map((name) => name.replace(/^Pod |(-\w+-\w{5}|-\d+)$/g, '')))].sort();
}

/** Sees every version of the workloads and resources. The result stops it, and names those that were ever unavailable. */
export async function watchAvailability(client: KubeClient, scenes: Installation): Promise<() => Promise<string[]>> {
  const unavailable = new Set<string>();
  const look = (object: any) => {
    const { readyReplicas, conditions } = object.status ?? {};
    const available = conditions?.find(({ type }) => type === 'Available');
    const isUp = object.apiVersion === 'apps/v1' ? readyReplicas > 0 : available?.status === 'True';
    // A workload that the upgrade adds starts with no pod.
    if (isUp) wasUp.add(object.metadata.uid);
    else if (wasUp.has(object.metadata.uid)) unavailable.add(nameOf(scenes, object)!);
    return object;
  };
  const wasUp = new Set<string>();
  const environment = {
    client,
    servedKinds: new ServedKinds(client),
    watchSeconds: 600,
    relistSeconds: 3600,
    onFailure() {},
  };
  const informers = [DEPLOYMENT, STATEFUL_SET, PLATFORM, CONNECTOR, PROXY].map(
    (type: ResourceType) => new Informer({ type, metadataOnly: false }, look, environment),
  );
  const stop = new AbortController();
  const running = Promise.all(informers.map((informer) => informer.run(stop.signal)));
  await eventually(() => informers.every(({ state }) => state === 'synced'));
  return async () => {
    stop.abort();
    await running;
    return [...unavailable].sort();
  };
}
