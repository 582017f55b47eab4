import type { BackupRun } from '../../shared/backups';
import { PERSISTENT_VOLUME_CLAIM } from '../../../core/builtin-types';
import { VOLUME_SNAPSHOT } from '../../../core/foreign-types';
import { shortDigest } from '../../../core/names';
import type { ObjectOf } from '../../../core/objects';
import type { Reader } from '../../../runtime/pass/pass';
import { createdAt, preciseTimestamp } from '../../../core/time';
import { PLAN_LABEL } from './declaration';
import { BEING_DELETED, type Provider } from './provider';
import type { BackupPlanSpec, NebuaBackupPlan } from './schema';

type Snapshot = ObjectOf<typeof VOLUME_SNAPSHOT>;

const RUN_LABEL = 'platform.nebua.io/backup-run';
/** The number of snapshots in the run, so that an incomplete run is not counted as complete. */
const RUN_SIZE = 'platform.nebua.io/backup-run-size';

export function volumeSnapshots(
  plan: NebuaBackupPlan,
  options: NonNullable<BackupPlanSpec['volumeSnapshot']>,
): Provider {
  const { namespace, claims, matchLabels, className } = options;
  const labels = { [PLAN_LABEL]: plan.metadata.name };
  const presentClaims = (cluster: Reader): string[] =>
    cluster
      .list(PERSISTENT_VOLUME_CLAIM, { namespace, labels: matchLabels })
      .map(({ metadata }) => metadata.name)
      .filter((name) => claims?.includes(name) ?? true);
  const whyUnusable = (snapshots: readonly Snapshot[], cluster: Reader): string | undefined => {
    if (snapshots.some(({ metadata }) => metadata.deletionTimestamp)) return BEING_DELETED;
    const missed = (claims ?? presentClaims(cluster)).find((name) => {
      const snapshot = snapshots.find(({ spec }) => spec.source.persistentVolumeClaimName === name);
      const claim = cluster.get(PERSISTENT_VOLUME_CLAIM, { namespace, name });
      // A claim that is younger than the snapshot only has the same name.
      return !snapshot || (claim && createdAt(snapshot) < createdAt(claim));
    });
    return missed && `has no snapshot of the present claim ${missed}`;
  };

  return {
    name: 'the CSI snapshot controller',
    types: [VOLUME_SNAPSHOT],
    namespace,
    missingSource: (cluster) =>
      presentClaims(cluster).length > 0 ? undefined : `the claims in namespace ${namespace}`,
    render: () => [],
    renderRun(cluster, due): Snapshot[] {
      const run = preciseTimestamp(due).replace(/\D/g, '');
      // A listed claim that is missing still gets a snapshot. That fails the run without blocking the other snapshots.
      return (claims ?? presentClaims(cluster)).map((claim, _, all) => ({
        apiVersion: VOLUME_SNAPSHOT.apiVersion,
        kind: VOLUME_SNAPSHOT.kind,
        metadata: {
          name: snapshotName(plan.metadata.name, run, claim),
          namespace,
          labels: { ...labels, [RUN_LABEL]: run },
          annotations: { [RUN_SIZE]: String(all.length) },
        },
        spec: {
          source: { persistentVolumeClaimName: claim },
          ...(className && { volumeSnapshotClassName: className }),
        },
      }));
    },
    runs(cluster) {
      const byRun = new Map<string, Snapshot[]>();
      for (const snapshot of cluster.list(VOLUME_SNAPSHOT, { namespace, labels })) {
        const name = `${plan.metadata.name}-${snapshot.metadata.labels?.[RUN_LABEL]}`;
        byRun.set(name, [...(byRun.get(name) ?? []), snapshot]);
      }
      return [...byRun].map(([name, snapshots]) => ({
        ...runOf(name, snapshots),
        unusable: whyUnusable(snapshots, cluster),
      }));
    },
  };
}

function snapshotName(plan: string, run: string, claim: string): string {
  const name = `${plan}-${run}-${claim}`;
  return name.length <= 253 ? name : `${plan}-${run}-${shortDigest(claim)}`;
}

function runOf(name: string, snapshots: readonly Snapshot[]): BackupRun {
  const run = { name, time: Math.max(...snapshots.map(createdAt)), objects: snapshots };
  const unready = snapshots.filter(({ status }) => !status?.readyToUse);
  const failed = unready.find(({ status }) => status?.error);
  if (failed) {
    const message = `claim ${failed.spec.source.persistentVolumeClaimName}: ${failed.status?.error?.message}`;
    return { ...run, state: 'failed', message };
  }
  const isWhole = snapshots.length >= Number(snapshots[0]!.metadata.annotations?.[RUN_SIZE]);
  return { ...run, state: isWhole && unready.length === 0 ? 'succeeded' : 'running' };
}
