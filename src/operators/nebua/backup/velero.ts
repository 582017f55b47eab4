import { toFiveFields } from '../../shared/cron';
import { VELERO_BACKUP, VELERO_SCHEDULE, VELERO_STORAGE_LOCATION } from '../../../core/foreign-types';
import type { ObjectOf } from '../../../core/objects';
import { createdAt, durationMs, timeOf } from '../../../core/time';
import type { Reader } from '../../../runtime/pass/pass';
import { BEING_DELETED, type PlanRun, type Provider } from './provider';
import type { BackupPlanSpec, NebuaBackupPlan } from './schema';
import { uncoveredField } from './velero-coverage';

type Backup = ObjectOf<typeof VELERO_BACKUP>;

const FAILED = ['Failed', 'FailedValidation', 'PartiallyFailed'];

export function velero(plan: NebuaBackupPlan, options: NonNullable<BackupPlanSpec['velero']>): Provider {
  const { name } = plan.metadata;
  const { retention, suspend } = plan.spec;
  const { namespace, ...template } = options;
  const locationName = (cluster: Reader): string =>
    options.storageLocation ??
    cluster.list(VELERO_STORAGE_LOCATION, { namespace }).find(({ spec }) => spec.default)?.metadata.name ??
    'default';
  const whyUnusable = ({ metadata, spec }: Backup, cluster: Reader): string | undefined => {
    if (metadata.deletionTimestamp) return BEING_DELETED;
    const field = uncoveredField(options, spec, cluster);
    if (field) return `took less than spec.velero.${field} now asks for`;
    const isElsewhere = spec.storageLocation && spec.storageLocation !== locationName(cluster);
    return isElsewhere ? `is in another storage location, ${spec.storageLocation}` : undefined;
  };
  const expiryOf = (backup: Backup): number | undefined =>
    timeOf(backup.status?.expiration) ?? (retention ? createdAt(backup) + durationMs(retention) : undefined);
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
      cluster
        .list(VELERO_BACKUP, { namespace, labels: { 'velero.io/schedule-name': name } })
        .map((backup) => ({ ...runOf(backup), unusable: whyUnusable(backup, cluster), expiresAt: expiryOf(backup) })),
    storageProblem(cluster) {
      const ref = { namespace, name: locationName(cluster) };
      const location = cluster.get(VELERO_STORAGE_LOCATION, ref);
      const subject = `BackupStorageLocation ${namespace}/${ref.name}`;
      if (!location) return `${subject} does not exist. Create it, or set spec.velero.storageLocation.`;
      if (location.spec.accessMode === 'ReadOnly') return `${subject} is read-only, so it takes no backups.`;
      // Its message is left out, since it changes with each of the store's request ids.
      return location.status?.phase === 'Available' ? undefined : `${subject} is not Available. Describe it.`;
    },
  };
}

/** As Go prints it, so that Velero's own updates of the Schedule change nothing. */
function goDuration(seconds: number): string {
  return `${Math.floor(seconds / 3600)}h${Math.floor(seconds / 60) % 60}m${seconds % 60}s`.replace(/^0h(0m)?/, '');
}

function runOf(backup: Backup): PlanRun {
  const { phase = '', completionTimestamp, failureReason, validationErrors, errors, progress } = backup.status ?? {};
  // Velero deletes its own backups when their ttl is over.
  const run = { name: backup.metadata.name, time: timeOf(completionTimestamp) ?? createdAt(backup), objects: [] };
  // Velero completes a backup whose filters match nothing, and omits a count of zero.
  if (phase === 'Completed' && !progress?.itemsBackedUp) {
    return { ...run, state: 'failed', message: 'it holds no items. Check the namespaces and filters in spec.velero.' };
  }
  if (!FAILED.includes(phase)) return { ...run, state: phase === 'Completed' ? 'succeeded' : 'running' };
  const why = failureReason ?? validationErrors?.join('; ') ?? `${errors ?? 'some'} errors`;
  return { ...run, state: 'failed', message: `${phase} (${why}). See velero backup describe ${run.name}` };
}
