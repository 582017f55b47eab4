import { CNPG_BACKUP, CNPG_SCHEDULED_BACKUP, VOLUME_SNAPSHOT } from '../../../../core/foreign-types';
import { formatPath } from '../../../../core/json';
import type { KubeObject } from '../../../../core/objects';
import { createdAt } from '../../../../core/time';
import { ApplyError, ForeignObjectError } from '../../../../runtime/pass/errors';
import { assessBackups, type BackupRun, cloudNativePgRun, CNPG_SCHEDULE_LABEL } from '../../../shared/backups';
import { webhookWait } from './parts';
import type { PlatformPass } from './status-writer';
import type { PlatformState } from '../decision/observation';
import { nameOf } from '../names';
import { UPGRADE_BACKUP_ROLE } from '../render/backups';
import { missingKind } from '../status/prerequisites';
import { type Cause, type Report, soonest } from '../status/report';
import { expiredPerDatabase } from '../backup/expiry';
import { type BackupPolicy, backupPolicyOf } from '../backup/policy';

const CONDITION = 'BackupReady';
const GRACE_MS = 2 * 3_600_000;
const RETRY_MS = 60_000;

export const BACKUP_KINDS = [CNPG_SCHEDULED_BACKUP, CNPG_BACKUP, VOLUME_SNAPSHOT];

/** Schedules backups, expires them and reports on them. Nothing that goes wrong here stops the platform. */
export async function reconcileBackups(
  pass: PlatformPass,
  state: PlatformState,
  isDatabaseReady: boolean,
): Promise<Report> {
  const { platform, rendered } = state;
  const policy = backupPolicyOf(platform.spec);
  if (!policy) {
    const fields = { backup: undefined };
    if (!platform.spec.database.managed?.backup) return { type: CONDITION, fields };
    const message =
      'An external database is not backed up. Back it up yourself, and remove spec.database.managed.backup.';
    return { ...notReady({ reason: 'DatabaseNotManaged', message }), fields };
  }

  const missing = missingKind(pass, BACKUP_KINDS);
  if (missing) return notReady(missing);
  const name = nameOf(platform, 'database');
  const isDue = pass.get(CNPG_SCHEDULED_BACKUP, name) || isDatabaseReady;
  const refusal = isDue ? await applyOrExplain(pass, rendered.backupSchedule) : undefined;
  const runs = ownRuns(pass);

  const schedule = pass.get(CNPG_SCHEDULED_BACKUP, name);
  const health = schedule && assess(pass, policy, runs, createdAt(schedule));
  const requeueMs = soonest(refusal?.requeueMs, health?.requeueMs);
  const [problem] = policy.problems;
  const fault = problem
    ? { reason: problem.reason, message: `${formatPath(problem.path)}: ${problem.message}` }
    : refusal;
  if (fault) return { ...notReady(fault), requeueMs };
  // Only now is the schedule known to be ours. Someone else's of the same name labels its backups alike.
  if (schedule) await expire(pass, policy, runs);
  const message = 'Backups begin once DatabaseReady is True.';
  return health ?? { type: CONDITION, condition: { status: 'Unknown', reason: 'WaitingForDatabase', message } };
}

function notReady(cause: Cause): Report {
  return { type: CONDITION, condition: { ...cause, status: false }, warning: cause };
}

/** Says why an object was not accepted, instead of failing the pass. */
export async function applyOrExplain(
  pass: PlatformPass,
  objects: KubeObject[],
  retain = false,
): Promise<Cause | undefined> {
  try {
    await pass.apply(objects, { retain });
    return undefined;
  } catch (error) {
    if (error instanceof ForeignObjectError) return { reason: 'BackupRefused', message: error.message };
    if (!(error instanceof ApplyError)) return webhookWait(error);
    const message = `The ${error.object.kind} was refused (${error.denial ?? error.reason}). CloudNativePG must be restarted if the snapshot CRDs were installed after it.`;
    return { reason: 'BackupRefused', message, requeueMs: RETRY_MS };
  }
}

/** The backups that were taken for this Platform. Those that someone asked for by hand are not ours to expire. */
function ownRuns(pass: PlatformPass): BackupRun[] {
  const name = nameOf(pass.object, 'database');
  return (
    pass
      .list(CNPG_BACKUP)
      .filter(({ spec }) => spec.cluster.name === name)
      .filter(
        ({ metadata: { labels = {} } }) =>
          labels[CNPG_SCHEDULE_LABEL] === name || labels['app.kubernetes.io/component'] === UPGRADE_BACKUP_ROLE,
      )
      .map(cloudNativePgRun)
      // CloudNativePG's own message may hold an address.
      .map((run) => ({ ...run, message: run.message && `see kubectl describe backups.postgresql.cnpg.io ${run.name}` }))
  );
}

async function expire(pass: PlatformPass, { retentionMs }: BackupPolicy, runs: readonly BackupRun[]): Promise<void> {
  if (retentionMs === undefined) return;
  const inUse: unknown[] = Object.values(pass.object.spec.database.managed?.restore ?? {});
  for (const { objects } of expiredPerDatabase(pass, runs, retentionMs, pass.now.getTime())) {
    if (objects.some(({ metadata }) => inUse.includes(metadata.name))) continue;
    for (const object of objects) await pass.delete(object);
  }
}

/** Records the history at once, so that it is kept even if expiring the old backups then fails. */
function assess(
  pass: PlatformPass,
  { cron }: BackupPolicy,
  runs: readonly BackupRun[],
  since: number,
): Report | undefined {
  if (!cron) return undefined;
  const now = pass.now.getTime();
  const { healthy, overdueAt, ...history } = assessBackups(
    runs,
    { cron, since, graceMs: GRACE_MS },
    pass.status.backup,
    now,
  );
  pass.setStatus({ backup: { ...pass.status.backup, ...history } });
  const requeueMs = overdueAt > now ? overdueAt - now : undefined;
  return { type: CONDITION, condition: healthy, warning: healthy.status === false ? healthy : undefined, requeueMs };
}
