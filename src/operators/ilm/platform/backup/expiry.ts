import { VOLUME_SNAPSHOT } from '../../../../core/foreign-types';
import { isOfType } from '../../../../core/objects';
import { createdAt } from '../../../../core/time';
import { type BackupRun, expiredBackups } from '../../../shared/backups';
import { writerOf } from '../database/existing';
import { type Cache, ownCluster } from '../live';

/** The uid of the Cluster that a backup is of, where that can be told. Successive Clusters share their name. */
function databaseOf(live: Cache, { objects }: BackupRun): string | undefined {
  const named = objects.find((object) => isOfType(object, VOLUME_SNAPSHOT));
  const writer = writerOf({ snapshot: named && live.get(VOLUME_SNAPSHOT, named.metadata.name) })?.metadata?.uid;
  const [backup, cluster] = [objects.at(-1), ownCluster(live)];
  return writer ?? (backup && cluster && createdAt(backup) >= createdAt(cluster) ? cluster.metadata.uid : undefined);
}

/** A backup expires only after a later one of the same database, so a new Cluster never costs the old one its last. */
export function expiredPerDatabase(
  live: Cache,
  runs: readonly BackupRun[],
  retentionMs: number,
  now: number,
): BackupRun[] {
  const databases = runs.map((run) => databaseOf(live, run));
  return [...new Set(databases.filter(Boolean))].flatMap((uid) =>
    expiredBackups(
      runs.filter((_, index) => databases[index] === uid),
      retentionMs,
      now,
    ),
  );
}
