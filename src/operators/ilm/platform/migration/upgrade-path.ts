import { DEPLOYMENT, STATEFUL_SET } from '../../../../core/builtin-types';
import { CNPG_CLUSTER, RABBITMQ_VHOST } from '../../../../core/foreign-types';
import { isOfType, type KubeObject } from '../../../../core/objects';
import { isOlderVersion } from '../../../../core/versions';
import type { Workload } from '../../shared/rollout';
import { brokerOf } from '../connections';
import { isRetained, versionOfData } from '../database/records';
import { componentsOf, isManaged, settingsOf } from '../features';
import { chooseVersion } from '../guards/version';
import { VERSION_ANNOTATION, WORKLOADS } from '../names';
import { Refusal } from '../refusal';
import type { Platform, PlatformSpec } from '../schema';
import { findVersion, type PlatformVersion, VERSIONS } from '../versions';
import { isReversible, type Migration } from './record';

/** How a Platform gets from the version that it runs to the one that it asks for. */
export interface UpgradePath {
  /** `upgrade` is a plain apply. `migrate` starts a broker migration or goes on with one, and `abort` gives one up. */
  readonly by: 'stay' | 'upgrade' | 'migrate' | 'abort';
  readonly from: PlatformVersion;
  readonly to: PlatformVersion;
}

/** Refused for a reason that the migration's own condition repeats. */
export class MigrationRefusal extends Refusal {}

/** What the guards of an upgrade path check. */
export interface PathState {
  readonly platform: Platform;
  readonly path: UpgradePath;
  /** The Platform's live workloads, Vhosts and Cluster. */
  readonly objects: readonly KubeObject[];
}

/** The path that the spec asks for, before any guard has checked it. Throws a Refusal where there is none. */
export function requestedPath(platform: Platform, live: readonly KubeObject[]): UpgradePath {
  const { spec, status } = platform;
  if (status?.upgrade) return resume(spec, status.upgrade);

  // A Platform that is restored from a backup of the cluster has lost its status, but its pods still tell.
  const core = workloadsIn(live).find(({ metadata }) => metadata.name === WORKLOADS.core);
  const deployed = status?.observedVersion || core?.spec?.template.metadata?.annotations?.[VERSION_ANNOTATION];
  // One that is made again has neither, and only its database tells.
  const cluster = isManaged(spec, 'database') ? live.find((object) => isOfType(object, CNPG_CLUSTER)) : undefined;
  const ofData = versionOfData(cluster, platform);
  const running = ofData && (!deployed || isOlderVersion(deployed, ofData)) ? ofData : deployed;
  const hasRun = core ?? isRetained(cluster, platform);
  const to = chooseVersion(spec.version, running);
  if (!running && ((hasRun && !spec.version) || hasEarlierTopology(platform, to, live))) {
    throw new MigrationRefusal(
      'MigrationRunningVersionUnrecorded',
      'Objects of this Platform exist, but nothing says which version they are for. Set spec.version to the version that last ran, and upgrade afterwards.',
    );
  }
  const from = running ? knownVersion(running) : to;
  if (from === to) return { by: 'stay', from, to };
  const movesVhost =
    isManaged(spec, 'messaging') && from.topology.vhost !== to.topology.vhost && !spec.messaging.virtualHost;
  return { by: movesVhost ? 'migrate' : 'upgrade', from, to };
}

/** The workloads whose live kind is not the one that the spec names. */
export function switchingKinds(
  spec: PlatformSpec,
  version: PlatformVersion,
  live: readonly Pick<KubeObject, 'kind' | 'metadata'>[],
): string[] {
  const isOtherKind = (name: string, wanted: string): boolean =>
    live.some(({ kind, metadata }) => metadata.name === name && kind !== wanted);
  return componentsOf(spec, version)
    .filter((key) => isOtherKind(WORKLOADS[key], settingsOf(spec, key).workloadType))
    .map((key) => WORKLOADS[key]);
}

export function workloadsIn(live: readonly KubeObject[]): Workload[] {
  return live.filter((object) => isOfType(object, DEPLOYMENT) || isOfType(object, STATEFUL_SET));
}

export function vhostsIn(live: readonly KubeObject[]): string[] {
  return live.filter((object) => isOfType(object, RABBITMQ_VHOST)).map(({ spec }) => spec.name);
}

function hasEarlierTopology(platform: Platform, version: PlatformVersion, live: readonly KubeObject[]): boolean {
  const exists = (each: PlatformVersion): boolean => vhostsIn(live).includes(brokerOf(platform, each).vhost);
  return (
    isManaged(platform.spec, 'messaging') &&
    !exists(version) &&
    VERSIONS.slice(0, VERSIONS.indexOf(version)).some(exists)
  );
}

function knownVersion(name: string): PlatformVersion {
  const version = findVersion(name);
  if (version) return version;
  throw new MigrationRefusal(
    'MigrationSourceVersionUnknown',
    `The status records version ${name}, which this operator does not know, so it cannot tell what the broker needs. Go on with an operator that knows it.`,
  );
}

function resume(spec: PlatformSpec, migration: Migration): UpgradePath {
  const [from, to] = [knownVersion(migration.fromVersion), knownVersion(migration.toVersion)];
  const goesBack = isReversible(migration) && (spec.version || from.name) === from.name;
  return goesBack ? { by: 'abort', from, to: from } : { by: 'migrate', from, to };
}
