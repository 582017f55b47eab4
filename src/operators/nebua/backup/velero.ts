import type { BackupRun } from '../../shared/backups';
import { toFiveFields } from '../../shared/cron';
import { VELERO_BACKUP, VELERO_SCHEDULE } from '../../../core/foreign-types';
import type { ObjectOf } from '../../../core/objects';
import { createdAt, durationMs, timeOf } from '../../../core/time';
import type { Provider } from './provider';
import type { BackupPlanSpec, NebuaBackupPlan } from './schema';

const FAILED = ['Failed', 'FailedValidation', 'PartiallyFailed'];

export function velero(plan: NebuaBackupPlan, options: NonNullable<BackupPlanSpec['velero']>): Provider {
  const { name } = plan.metadata;
  const { retention, suspend } = plan.spec;
  const { namespace, ...template } = options;
  return {
    name: 'Velero',
    types: [VELERO_SCHEDULE, VELERO_BACKUP],
    namespace,
    render: (cron): ObjectOf<typeof VELERO_SCHEDULE>[] => [
      {
        apiVersion: VELERO_SCHEDULE.apiVersion,
        kind: VELERO_SCHEDULE.kind,
        metadata: { name, namespace },
        spec: {
          schedule: `CRON_TZ=UTC ${toFiveFields(cron)}`,
          paused: suspend,
          useOwnerReferencesInBackup: false,
          template: { ...template, ...(retention && { ttl: goDuration(durationMs(retention) / 1000) }) },
        },
      },
    ],
    // The Schedule's lastBackup only shows that a backup started, so the Backups are read.
    runs: (cluster) =>
      cluster.list(VELERO_BACKUP, { namespace, labels: { 'velero.io/schedule-name': name } }).map(runOf),
  };
}

/** As Go prints it, so that Velero's own updates of the Schedule change nothing. */
function goDuration(seconds: number): string {
  return `${Math.floor(seconds / 3600)}h${Math.floor(seconds / 60) % 60}m${seconds % 60}s`.replace(/^0h(0m)?/, '');
}

function runOf(backup: ObjectOf<typeof VELERO_BACKUP>): BackupRun {
  const { phase = '', completionTimestamp, failureReason, validationErrors, errors } = backup.status ?? {};
  // Velero deletes its own backups when their ttl is over.
  const run = { name: backup.metadata.name, time: timeOf(completionTimestamp) ?? createdAt(backup), objects: [] };
  if (!FAILED.includes(phase)) return { ...run, state: phase === 'Completed' ? 'succeeded' : 'running' };
  const why = failureReason ?? validationErrors?.join('; ') ?? `${errors ?? 'some'} errors`;
  return { ...run, state: 'failed', message: `${phase} (${why}). See velero backup describe ${run.name}` };
}
