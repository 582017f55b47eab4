import { DEPLOYMENT, STATEFUL_SET } from '../../../../core/builtin-types';
import { CNPG_CLUSTER, RABBITMQ_VHOST } from '../../../../core/foreign-types';
import { isOfType, type KubeObject } from '../../../../core/objects';
import { isOlderVersion } from '../../../../core/versions';
import type { Workload } from '../../shared/rollout';
import type { Cluster } from '../database/existing';
import { versionOfData } from '../database/records';
import { componentsOf, isManaged, settingsOf } from '../features';
import { VERSION_ANNOTATION, WORKLOADS } from '../names';
import { Refusal } from '../refusal';
import type { Platform, PlatformSpec } from '../schema';
import { DEFAULT_VERSION, findVersion, type PlatformVersion } from '../versions';
import { isReversible } from './record';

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

/** What the guards of the versions check. The names may be ones that this operator does not know. */
export interface VersionState extends Omit<PathState, 'path'> {
  /** The version that runs or, during a migration, the one that it leaves. */
  readonly running?: string;
  /** The version to run or, during a migration, the one that it moves to. */
  readonly wanted: string;
}

export function versionsOf(platform: Platform, objects: readonly KubeObject[]): VersionState {
  const { spec, status } = platform;
  if (status?.upgrade)
    return { platform, objects, running: status.upgrade.fromVersion, wanted: status.upgrade.toVersion };

  // A Platform that is restored from a backup of the cluster has lost its status, but its pods still tell.
  const deployed =
    status?.observedVersion || coreIn(objects)?.spec?.template.metadata?.annotations?.[VERSION_ANNOTATION];
  // One that is made again has neither, and only its database tells.
  const ofData = versionOfData(clusterIn(objects, platform), platform);
  const running = ofData && (!deployed || isOlderVersion(deployed, ofData)) ? ofData : deployed;
  return { platform, objects, running, wanted: spec.version || running || DEFAULT_VERSION.name };
}

/** The path that the spec asks for. The guards of the versions must have passed, so that both are known. */
export function requestedPath({ platform: { spec, status }, running, wanted }: VersionState): UpgradePath {
  const to = findVersion(wanted)!;
  const from = running ? findVersion(running)! : to;
  if (status?.upgrade) {
    const goesBack = isReversible(status.upgrade) && (spec.version || from.name) === from.name;
    return goesBack ? { by: 'abort', from, to: from } : { by: 'migrate', from, to };
  }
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

export function coreIn(live: readonly KubeObject[]): Workload | undefined {
  return workloadsIn(live).find(({ metadata }) => metadata.name === WORKLOADS.core);
}

export function clusterIn(live: readonly KubeObject[], { spec }: Platform): Cluster | undefined {
  return isManaged(spec, 'database') ? live.find((object) => isOfType(object, CNPG_CLUSTER)) : undefined;
}
