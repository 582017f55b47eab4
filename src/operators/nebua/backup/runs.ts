import { assessBackups, type Assessment, type BackupRun, expiredBackups } from '../../shared/backups';
import { type Cron, nextRun } from '../../shared/cron';
import { createdAt, durationMs, preciseTimestamp } from '../../../core/time';
import type { BackupPlanReason } from '../conditions';
import type { PlanRun } from './provider';
import type { NebuaBackupPlan } from './schema';

const SUSPENDED = {
  status: 'Unknown',
  reason: 'Suspended',
  message: 'No backups are taken until spec.suspend is false.',
} as const;

/** Velero counts a ttl from the moment a backup starts, which is a little after it was due. */
const START_DELAY_MS = 60_000;

type PlanAssessment = Assessment<BackupPlanReason>;

export function assess(
  plan: NebuaBackupPlan,
  cron: Cron,
  runs: readonly PlanRun[],
  now: number,
  storageProblem?: string,
): PlanAssessment {
  const assessment = assessRuns(plan, cron, runs, now);
  if (assessment.healthy.reason === 'BackupFailed') return assessment;
  if (plan.spec.suspend) return { ...assessment, healthy: SUSPENDED };
  return storageProblem ? unhealthy(assessment, 'StorageUnavailable', storageProblem) : assessment;
}

/** Only a backup that is still there counts as a success. The stored one merely shows that there has been one. */
function assessRuns(plan: NebuaBackupPlan, cron: Cron, runs: readonly PlanRun[], now: number): PlanAssessment {
  const timetable = { cron, since: createdAt(plan), graceMs: durationMs(plan.spec.gracePeriod) };
  const counted = runs.filter((run) => run.state !== 'succeeded' || !run.unusable);
  const surviving = assessBackups(counted, timetable, { lastFailure: plan.status?.lastFailure }, now);
  const newest = runs.find(({ name }) => name === surviving.lastSuccess?.name);
  if (newest) return surviving.healthy.status === true ? checkExpiry(surviving, newest, cron) : surviving;

  const past = assessBackups(runs, timetable, plan.status, now);
  if (!past.lastSuccess || past.healthy.reason === 'BackupFailed') return past;
  const { name } = past.lastSuccess;
  const why = runs.find((run) => run.name === name)?.unusable ?? 'has expired, was deleted, or is of another target';
  return unhealthy(past, 'BackupMissing', `There is no backup of the target: ${name} ${why}.`);
}

function checkExpiry(assessment: PlanAssessment, { name, time, expiresAt }: PlanRun, cron: Cron): PlanAssessment {
  const due = nextRun(cron, time);
  if (expiresAt === undefined || expiresAt > due + START_DELAY_MS) return assessment;
  const message =
    `Backup ${name} expires at ${preciseTimestamp(expiresAt)}, and the next is not due until ` +
    `${preciseTimestamp(due)}. Make spec.retention longer than the interval.`;
  return unhealthy(assessment, 'RetentionTooShort', message);
}

function unhealthy(assessment: PlanAssessment, reason: BackupPlanReason, message: string): PlanAssessment {
  return { ...assessment, healthy: { status: false, reason, message } };
}

export function expiredRuns({ spec }: NebuaBackupPlan, runs: readonly PlanRun[], now: number): BackupRun[] {
  if (!spec.retention || spec.suspend) return [];
  // A success that cannot be restored must not let an earlier backup expire.
  const judged = runs.map((run): BackupRun => (run.unusable ? { ...run, state: 'failed' } : run));
  return expiredBackups(judged, durationMs(spec.retention), now);
}
