import {
  assessBackups,
  type BackupRun,
  cloudNativePgRun,
  CNPG_SCHEDULE_LABEL,
  expiredBackups,
} from '../../../shared/backups';
import { CNPG_BACKUP, CNPG_SCHEDULED_BACKUP, VOLUME_SNAPSHOT } from '../../../../core/foreign-types';
import { formatPath } from '../../../../core/json';
import type { KubeObject } from '../../../../core/objects';
import { createdAt } from '../../../../core/time';
import { type ConditionUpdate, isTrue } from '../../../../runtime/pass/conditions';
import { ApplyError, ForeignObjectError } from '../../../../runtime/pass/errors';
import { type Waiting, webhookSilence } from '../controller/gates';
import { missingKind } from '../controller/prerequisites';
import type { Run } from '../controller/run';
import { nameOf } from '../names';
import { UPGRADE_BACKUP_ROLE } from '../render/backups';
import { type BackupPolicy, backupPolicyOf } from './policy';

const CONDITION = 'BackupReady';
const GRACE_MS = 2 * 3_600_000;
const RETRY_MS = 60_000;

export const BACKUP_KINDS = [CNPG_SCHEDULED_BACKUP, CNPG_BACKUP, VOLUME_SNAPSHOT];

/** Schedules backups, expires them and reports on them. Nothing that goes wrong here stops the platform. */
export async function keepBackups(run: Run): Promise<void> {
  const { pass, platform } = run;
  const policy = backupPolicyOf(platform.spec);
  const report = (verdict: Omit<ConditionUpdate, 'type'>): void => {
    pass.setCondition({ type: CONDITION, ...verdict });
    if (verdict.status === false) pass.event('Warning', verdict.reason, verdict.message);
  };
  if (!policy) {
    pass.setStatus({ backup: undefined });
    if (!platform.spec.database.managed?.backup) return pass.removeCondition(CONDITION);
    const message =
      'An external database is not backed up. Back it up yourself, and remove spec.database.managed.backup.';
    return report({ status: false, reason: 'DatabaseNotManaged', message });
  }

  const missing = missingKind(run, BACKUP_KINDS);
  if (missing) return report({ status: false, ...missing });
  const name = nameOf(platform, 'database');
  const isDue = pass.get(CNPG_SCHEDULED_BACKUP, name) || isTrue(pass.status, 'DatabaseReady');
  const refusal = isDue ? await applyOrExplain(run, run.rendered.backupSchedule) : undefined;
  const runs = ownRuns(run);

  const schedule = pass.get(CNPG_SCHEDULED_BACKUP, name);
  const health = schedule && assess(run, policy, runs, createdAt(schedule));
  const [problem] = policy.problems;
  const fault = problem
    ? { reason: problem.reason, message: `${formatPath(problem.path)}: ${problem.message}` }
    : refusal;
  if (fault) return report({ status: false, ...fault });
  // Only now is the schedule known to be ours. Someone else's of the same name labels its backups alike.
  if (schedule) await expire(run, policy, runs);
  report(
    health ?? { status: 'Unknown', reason: 'WaitingForDatabase', message: 'Backups begin once DatabaseReady is True.' },
  );
}

/** Says why an object was not accepted, where another step would fail the pass. */
export async function applyOrExplain(run: Run, objects: KubeObject[], retain = false): Promise<Waiting | undefined> {
  try {
    await run.pass.apply(objects, { retain });
    return undefined;
  } catch (error) {
    if (error instanceof ForeignObjectError) return { reason: 'BackupRefused', message: error.message };
    if (!(error instanceof ApplyError)) return webhookSilence(run, error);
    run.lookAgainIn(RETRY_MS);
    const message = `The ${error.object.kind} was refused (${error.denial ?? error.reason}). CloudNativePG must be restarted if the snapshot CRDs were installed after it.`;
    return { reason: 'BackupRefused', message };
  }
}

/** The backups that were taken for this Platform. Those that someone asked for by hand are not ours to expire. */
function ownRuns({ pass, platform }: Run): BackupRun[] {
  const name = nameOf(platform, 'database');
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

async function expire(
  { pass, platform }: Run,
  { retentionMs }: BackupPolicy,
  runs: readonly BackupRun[],
): Promise<void> {
  if (retentionMs === undefined) return;
  const inUse: unknown[] = Object.values(platform.spec.database.managed?.restore ?? {});
  for (const { objects } of expiredBackups(runs, retentionMs, pass.now.getTime())) {
    if (objects.some(({ metadata }) => inUse.includes(metadata.name))) continue;
    for (const object of objects) await pass.delete(object);
  }
}

function assess(
  run: Run,
  { cron }: BackupPolicy,
  runs: readonly BackupRun[],
  since: number,
): Omit<ConditionUpdate, 'type'> | undefined {
  if (!cron) return undefined;
  const { pass } = run;
  const now = pass.now.getTime();
  const { healthy, overdueAt, ...history } = assessBackups(
    runs,
    { cron, since, graceMs: GRACE_MS },
    pass.status.backup,
    now,
  );
  pass.setStatus({ backup: { ...pass.status.backup, ...history } });
  if (overdueAt > now) run.lookAgainIn(overdueAt - now);
  return healthy;
}
