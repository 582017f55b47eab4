import { assessBackups, type Assessment, type BackupRun, expiredBackups } from '../../shared/backups';
import type { Cron } from '../../shared/cron';
import { createdAt, durationMs } from '../../../core/time';
import type { BackupPlanReason } from '../conditions';
import type { NebuaBackupPlan } from './schema';

const SUSPENDED = {
  status: 'Unknown',
  reason: 'Suspended',
  message: 'No backups are taken until spec.suspend is false.',
} as const;

export function assess(
  plan: NebuaBackupPlan,
  cron: Cron,
  runs: readonly BackupRun[],
  now: number,
): Assessment<BackupPlanReason> {
  const timetable = { cron, since: createdAt(plan), graceMs: durationMs(plan.spec.gracePeriod) };
  const assessment = assessBackups(runs, timetable, plan.status, now);
  return plan.spec.suspend && assessment.healthy.reason !== 'BackupFailed'
    ? { ...assessment, healthy: SUSPENDED }
    : assessment;
}

export function expiredRuns({ spec }: NebuaBackupPlan, runs: readonly BackupRun[], now: number): BackupRun[] {
  return spec.retention && !spec.suspend ? expiredBackups(runs, durationMs(spec.retention), now) : [];
}
