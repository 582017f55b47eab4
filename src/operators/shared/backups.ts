import { type Cron, nextRun } from './cron';
import { type CNPG_BACKUP, VOLUME_SNAPSHOT } from '../../core/foreign-types';
import type { KubeObject, ObjectOf } from '../../core/objects';
import { createdAt, timeOf, preciseTimestamp } from '../../core/time';

/** One backup, whoever took it. */
export interface BackupRun {
  readonly name: string;
  readonly state: 'running' | 'succeeded' | 'failed';
  /** When it ended or, failing that, began. */
  readonly time: number;
  readonly message?: string;
  /** What retention deletes, in this order. */
  readonly objects: readonly KubeObject[];
}

export interface BackupResult {
  name: string;
  time: string;
  message?: string;
}

/** The results that the status keeps, even after those backups have expired. */
export interface BackupHistory {
  readonly lastSuccess?: BackupResult;
  readonly lastFailure?: BackupResult;
}

export interface Timetable {
  readonly cron: Cron;
  /** When it came into force. */
  readonly since: number;
  /** How long after its time a backup may take before it is overdue. */
  readonly graceMs: number;
}

type BackupReason = 'BackupSucceeded' | 'NoBackupYet' | 'BackupFailed' | 'Overdue';

export interface Assessment<Reason = BackupReason> extends BackupHistory {
  readonly healthy: { readonly status: boolean | 'Unknown'; readonly reason: Reason; readonly message: string };
  readonly overdueAt: number;
}

export function assessBackups(
  runs: readonly BackupRun[],
  { cron, since, graceMs }: Timetable,
  stored: BackupHistory | undefined,
  now: number,
): Assessment {
  const lastSuccess = latest(runs, 'succeeded', stored?.lastSuccess);
  const lastFailure = latest(runs, 'failed', stored?.lastFailure);
  const due = nextRun(cron, lastSuccess ? Date.parse(lastSuccess.time) : since);
  const overdueAt = due + graceMs;
  const verdict = (status: boolean | 'Unknown', reason: BackupReason, message: string): Assessment => ({
    lastSuccess,
    lastFailure,
    overdueAt,
    healthy: { status, reason, message },
  });

  if (lastFailure && lastFailure.time >= (lastSuccess?.time ?? '')) {
    return verdict(false, 'BackupFailed', `Backup ${lastFailure.name} failed: ${lastFailure.message}`);
  }
  if (now >= overdueAt) {
    return verdict(
      false,
      'Overdue',
      `The backup due at ${preciseTimestamp(due)} has not completed. Check the provider.`,
    );
  }
  if (!lastSuccess) return verdict('Unknown', 'NoBackupYet', `The first backup is due at ${preciseTimestamp(due)}.`);
  return verdict(true, 'BackupSucceeded', `Backup ${lastSuccess.name} completed.`);
}

function latest(
  runs: readonly BackupRun[],
  state: BackupRun['state'],
  stored?: BackupResult,
): BackupResult | undefined {
  const run = newest(runs, state);
  if (!run || (stored && Date.parse(stored.time) > run.time)) return stored;
  return { name: run.name, time: preciseTimestamp(run.time), message: run.message };
}

function newest(runs: readonly BackupRun[], state: BackupRun['state']): BackupRun | undefined {
  return runs.filter((run) => run.state === state).sort((a, b) => b.time - a.time)[0];
}

/**
 * A backup expires only after a later one has succeeded, so that failures never leave the user without a good backup.
 */
export function expiredBackups(runs: readonly BackupRun[], retentionMs: number, now: number): BackupRun[] {
  const limit = Math.min(now - retentionMs, newest(runs, 'succeeded')?.time ?? -Infinity);
  return runs.filter(({ time }) => time < limit);
}

/** The label by which a CloudNativePG Backup names its ScheduledBackup. */
export const CNPG_SCHEDULE_LABEL = 'cnpg.io/scheduled-backup';

const CNPG_FAILED = ['failed', 'walArchivingFailing', 'invalid backup definition'];

export function cloudNativePgRun(backup: ObjectOf<typeof CNPG_BACKUP>): BackupRun {
  const { name, namespace } = backup.metadata;
  const { phase = '', stoppedAt, error, snapshotBackupStatus } = backup.status ?? {};
  const snapshots = (snapshotBackupStatus?.elements ?? []).map((element) => ({
    apiVersion: VOLUME_SNAPSHOT.apiVersion,
    kind: VOLUME_SNAPSHOT.kind,
    metadata: { name: element.name, namespace },
  }));
  // The Backup goes last, since only it names its snapshots. One in an object store is not ours to expire.
  const objects = backup.spec.method === 'volumeSnapshot' ? [...snapshots, backup] : [];
  const run = { name, time: timeOf(stoppedAt) ?? createdAt(backup), objects };
  if (CNPG_FAILED.includes(phase)) return { ...run, state: 'failed', message: error ?? phase };
  return { ...run, state: phase === 'completed' ? 'succeeded' : 'running' };
}
