import type { KubeObject } from '../../../../core/objects';
import { createdAt } from '../../../../core/time';
import { VERSION_ANNOTATION } from '../names';
import type { Platform, PlatformStatus } from '../schema';
import type { Cluster } from './existing';

/** The facts about a managed database that the guards rest on. */

export type DatabaseRecord = NonNullable<PlatformStatus['database']>;

/** The name of the backup or server that a Cluster is filled from. One that starts empty has none. */
export function sourceOf({ spec: { bootstrap = {} } }: Cluster): string | undefined {
  const { recovery, pg_basebackup: copy, initdb } = bootstrap;
  return (
    recovery?.backup?.name ??
    recovery?.volumeSnapshots?.storage.name ??
    recovery?.source ??
    copy?.source ??
    initdb?.import?.source.externalCluster
  );
}

/** What the status remembers of a Cluster. One that has never had a primary holds nothing that could be lost. */
export function recordOf(cluster: Cluster | undefined): DatabaseRecord | undefined {
  return cluster?.status?.currentPrimary ? { uid: cluster.metadata.uid!, source: sourceOf(cluster) } : undefined;
}

/** Whether the Cluster was there before the Platform, and so may hold the data of an earlier one. */
export function isRetained(cluster: KubeObject | undefined, platform: Platform): boolean {
  return cluster !== undefined && createdAt(cluster) < createdAt(platform);
}

/** The platform version that last ran on the data. Before that was recorded, only the backup settings told. */
export function versionOfData(cluster: Cluster | undefined, platform: Platform): string | undefined {
  const ofBackups = isRetained(cluster, platform) && !platform.status?.observedVersion;
  return (
    cluster?.metadata.annotations?.[VERSION_ANNOTATION] ??
    (ofBackups ? cluster?.spec.backup?.volumeSnapshot?.labels?.[VERSION_ANNOTATION] : undefined)
  );
}
