import { type BackupRun, cloudNativePgRun } from '../../../shared/backups';
import { CNPG_BACKUP, CNPG_CLUSTER } from '../../../../core/foreign-types';
import { isTrue } from '../../../../runtime/pass/conditions';
import { hasDataUpgradeAhead } from '../controller/engine-upgrades';
import type { Waiting } from '../controller/gates';
import { missingKind } from '../controller/prerequisites';
import type { Run } from '../controller/run';
import { nameOf } from '../names';
import { renderUpgradeBackup } from '../render/backups';
import { backupPolicyOf, UPGRADE_WAITING } from './policy';
import { applyOrExplain, BACKUP_KINDS } from './schedule';

/** How long a backup in each state is good for, before another is taken in its place. */
const LIFETIME_MS: Record<BackupRun['state'], number> = { running: Infinity, succeeded: 3_600_000, failed: 300_000 };
const SETUP_MS = 5_000;
const WAY_OUT = 'To upgrade without one, set spec.database.managed.backup.beforeUpgrade to false.';

/** Whether upgrades may go ahead: of the platform, if it `setsOut` on one, and of the engines that keep its data. */
export async function awaitFreshBackup(run: Run, setsOut: boolean): Promise<boolean> {
  const { pass, platform } = run;
  const isNeeded = backupPolicyOf(platform.spec)?.beforeUpgrade && (setsOut || hasDataUpgradeAhead(run));
  const waiting = isNeeded
    ? (missingKind(run, BACKUP_KINDS) ?? missingSetup(run) ?? (await takeBackup(run)))
    : undefined;
  if (waiting) {
    const message = `The upgrade waits for a fresh backup. ${waiting.message} ${WAY_OUT}`;
    pass.setCondition({ type: UPGRADE_WAITING, status: true, reason: waiting.reason, message });
  } else {
    pass.removeCondition(UPGRADE_WAITING);
  }
  return !waiting;
}

/** In the pass that applies the upgrade, since our own writes bring no other, and the next upgrade needs its own. */
export function forgetUsedBackup(run: Run): void {
  const { pass } = run;
  if (!pass.status.backup || isTrue(pass.status, UPGRADE_WAITING) || hasDataUpgradeAhead(run)) return;
  pass.setStatus({ backup: { ...pass.status.backup, forUpgrade: undefined } });
}

/** Where one edit brings both the backups and the upgrade, a Backup that came before the Cluster's settings would fail. */
function missingSetup(run: Run): Waiting | undefined {
  if (run.pass.get(CNPG_CLUSTER, nameOf(run.platform, 'database'))?.spec.backup?.volumeSnapshot) return undefined;
  run.lookAgainIn(SETUP_MS);
  return { reason: 'WaitingForDatabase', message: 'The database is not set up for snapshots yet.' };
}

async function takeBackup(run: Run): Promise<Waiting | undefined> {
  const { pass, platform, route } = run;
  const now = pass.now.getTime();
  const prefix = `${nameOf(platform, 'database')}-of-${route.from.name.replaceAll('.', '-')}-`;
  const stored = pass.status.backup?.forUpgrade;
  const live = stored?.startsWith(prefix) ? pass.get(CNPG_BACKUP, stored) : undefined;
  const backup = live && cloudNativePgRun(live);
  const leftMs = backup ? backup.time + LIFETIME_MS[backup.state] - now : Infinity;

  if (backup?.state === 'succeeded' && leftMs > 0) return undefined;
  if (backup?.state === 'failed' && leftMs > 0) {
    run.lookAgainIn(leftMs);
    const message = `Backup ${backup.name} failed, and another follows. See: kubectl describe backups.postgresql.cnpg.io ${backup.name}.`;
    return { reason: 'BackupFailed', message };
  }
  const name =
    stored?.startsWith(prefix) && leftMs > 0 ? stored : prefix + pass.now.toISOString().replace(/\D/g, '').slice(0, 14);
  pass.setStatus({ backup: { ...pass.status.backup, forUpgrade: name } });
  await pass.checkpoint();
  const refusal = await applyOrExplain(run, [renderUpgradeBackup(platform, name)], true);
  return refusal ?? { reason: 'WaitingForBackup', message: `Backup ${name} has yet to complete.` };
}
