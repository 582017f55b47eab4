import type { EnvVar } from 'kubernetes-types/core/v1';
import { CONFIG_MAP, PERSISTENT_VOLUME_CLAIM, SECRET } from '../../../../core/builtin-types';
import { CNPG_BACKUP, CNPG_CLUSTER } from '../../../../core/foreign-types';
import type { KubeObject } from '../../../../core/objects';
import type { View } from '../../../../core/operator/view';
import { contentOfObject, textOf } from '../../shared/content';
import type { Workload } from '../../shared/rollout';
import { type ExistingDatabase, writerOf } from '../database/existing';
import { isManaged, type KeyRef } from '../features';
import { CLUSTER_LABEL, nameOf, VERSION_ANNOTATION, WORKLOADS } from '../names';
import type { Platform } from '../schema';
import { decideKey, type Found, type History, type KeyDecision } from './decide';
import { fingerprintOf, PUBLIC } from './fingerprint';
import {
  generatedKey,
  KEY_RECORD,
  KEY_VARIABLES,
  startsEmpty,
  suppliedKey,
  usersVariables,
  type Variables,
} from './sources';

/** Gathers what decides the key. Every absence that matters is confirmed by `read`, which goes past the cache. */

type PlatformView = View<Platform>;

export async function observeKey(
  view: PlatformView,
  database: ExistingDatabase,
  core: Workload | undefined,
): Promise<KeyDecision> {
  const { spec } = view.object;
  const [ref, ownRef] = [suppliedKey(spec), generatedKey(view.object)];
  const [variable, supplied, ownSecret] = await Promise.all([
    keyAmong(view, usersVariables(spec)),
    ref && keyIn(view, ref).then((found) => ({ ref, found })),
    view.read(SECRET, ownRef.secret),
  ]);
  const generated = { ref: ownRef, found: ownSecret && (await keyIn(view, ownRef)) };
  const history = isManaged(spec, 'database')
    ? await managedHistory(view, database, core, generated.found)
    : await externalHistory(view, core);
  return decideKey({ history, variable, supplied, generated, replaces: spec.database.encryptionKey?.replaces });
}

async function managedHistory(
  view: PlatformView,
  { cluster, snapshot }: ExistingDatabase,
  core: Workload | undefined,
  generated: Found | undefined,
): Promise<History> {
  const platform = view.object;
  if (cluster) {
    const fingerprint = cluster.metadata.annotations?.[KEY_RECORD] || (await keyInUse(view, core));
    if (fingerprint) return { state: 'recorded', fingerprint };
    return { state: 'assumed', fingerprint: fingerprintIn(generated) ?? PUBLIC };
  }
  const isEmpty = startsEmpty(platform.spec) && !hasOrphanedVolumes(view);
  if (!view.isServed(CNPG_CLUSTER)) {
    return { state: 'unseen', hasNoData: isEmpty && !view.get(SECRET, nameOf(platform, 'databaseSecret')) };
  }
  if (isEmpty) return { state: 'empty' };
  if (snapshot) return snapshotHistory(snapshot);
  const { restore } = platform.spec.database.managed ?? {};
  const method = restore?.backup && view.get(CNPG_BACKUP, restore.backup)?.spec.method;
  const awaitsSnapshot = restore && (!method || method === 'volumeSnapshot');
  return awaitsSnapshot ? { state: 'unseen', hasNoData: false } : { state: 'foreign' };
}

function snapshotHistory(snapshot: KubeObject): History {
  const { labels = {} } = snapshot.metadata;
  const fingerprint = labels[KEY_RECORD] ?? writerOf({ snapshot })?.metadata?.annotations?.[KEY_RECORD];
  if (fingerprint) return { state: 'recorded', fingerprint };
  return labels[VERSION_ANNOTATION] ? { state: 'assumed', fingerprint: PUBLIC } : { state: 'foreign' };
}

/** A new Cluster adopts the volumes left by an earlier Cluster of the same name, and then skips initdb. */
function hasOrphanedVolumes(view: PlatformView): boolean {
  return view
    .list(PERSISTENT_VOLUME_CLAIM)
    .filter(({ metadata }) => metadata.labels?.[CLUSTER_LABEL] === nameOf(view.object, 'database'))
    .some(({ metadata }) => !metadata.ownerReferences?.length && !metadata.deletionTimestamp);
}

async function externalHistory(view: PlatformView, core: Workload | undefined): Promise<History> {
  const platform = view.object;
  const record = await view.read(CONFIG_MAP, nameOf(platform, 'encryptionRecord'));
  const fingerprint = record?.data?.fingerprint || (await keyInUse(view, core));
  if (fingerprint) return { state: 'recorded', fingerprint };
  return !core && platform.status?.observedVersion ? { state: 'assumed', fingerprint: PUBLIC } : { state: 'foreign' };
}

const fingerprintIn = (found?: Found): string | undefined =>
  found && 'fingerprint' in found ? found.fingerprint : undefined;

/** The key of the live core. Returns nothing if there is no core, or where it cannot start. */
async function keyInUse(view: PlatformView, core: Workload | undefined): Promise<string | undefined> {
  const main = core?.spec?.template.spec?.containers.find(({ name }) => name === WORKLOADS.core);
  return main && fingerprintIn((await keyAmong(view, main)) ?? { fingerprint: PUBLIC });
}

/** Resolves the variables as the kubelet does: `env` beats `envFrom`, and in each the last wins. */
async function keyAmong(view: PlatformView, { env = [], envFrom = [] }: Variables): Promise<Found | undefined> {
  for (const name of KEY_VARIABLES) {
    const entry = env.findLast((each) => each.name === name);
    if (entry) return keyOfEntry(view, entry);
    for (const { secretRef, configMapRef } of envFrom.toReversed()) {
      const [kind, source] = secretRef
        ? (['Secret', secretRef.name!] as const)
        : (['ConfigMap', configMapRef!.name!] as const);
      const content = await contentOf(view, kind, source);
      if (!content) return { missing: `Core takes variables from ${kind} ${source}, which does not exist. Create it.` };
      const value = textOf(content, name);
      if (value !== undefined) return identify(value);
    }
  }
  return undefined;
}

function keyOfEntry(view: PlatformView, { value = '', valueFrom = {} }: EnvVar): Promise<Found> {
  const source = valueFrom.secretKeyRef ?? valueFrom.configMapKeyRef;
  if (!source) return identify(value);
  return keyIn(view, { secret: source.name!, key: source.key }, valueFrom.secretKeyRef ? 'Secret' : 'ConfigMap');
}

async function keyIn(
  view: PlatformView,
  { secret, key }: KeyRef,
  kind: 'Secret' | 'ConfigMap' = 'Secret',
): Promise<Found> {
  const value = textOf(await contentOf(view, kind, secret), key);
  return value === undefined
    ? { missing: `Core's encryption key is ${key} of ${kind} ${secret}, which does not exist. Create it.` }
    : identify(value);
}

async function contentOf(view: PlatformView, kind: 'Secret' | 'ConfigMap', name: string) {
  const object = await (kind === 'Secret' ? view.read(SECRET, name) : view.read(CONFIG_MAP, name));
  return object && contentOfObject(object);
}

async function identify(key: string): Promise<Found> {
  return { fingerprint: await fingerprintOf(key), hasStraySpace: !key || key !== key.trim() };
}
