import { cloudNativePgRun } from '../../../shared/backups';
import { CNPG_BACKUP, CNPG_CLUSTER, VOLUME_SNAPSHOT } from '../../../../core/foreign-types';
import { isOfType, type KubeObject } from '../../../../core/objects';
import { createdAt } from '../../../../core/time';
import { isOlderVersion } from '../../../../core/versions';
import type { View } from '../../../../core/operator/view';
import { findCondition, isTrue } from '../../../../runtime/pass/conditions';
import type { Waiting } from '../controller/gates';
import { missingKind } from '../controller/prerequisites';
import type { Run } from '../controller/run';
import { restoreSnapshot } from '../database/existing';
import { isManaged } from '../features';
import { nameOf, VERSION_ANNOTATION } from '../names';
import { Refusal } from '../refusal';
import type { Platform } from '../schema';
import type { PlatformVersion } from '../versions';

const CONDITION = 'DatabaseRestored';

/** Why the Cluster is not created yet. While it is not, a misspelt source can still be corrected. */
export function missingRestoreSource(run: Run): Waiting | undefined {
  const { pass, platform } = run;
  const { restore } = platform.spec.database.managed ?? {};
  if (!restore || pass.get(CNPG_CLUSTER, nameOf(platform, 'database'))) return undefined;
  const { backup: name, volumeSnapshot = '' } = restore;
  const backup = name && pass.get(CNPG_BACKUP, name);
  if (backup ? cloudNativePgRun(backup).state === 'succeeded' : !name && pass.get(VOLUME_SNAPSHOT, volumeSnapshot))
    return undefined;
  const source = name
    ? `Backup ${name}, which has not completed or does not exist`
    : `VolumeSnapshot ${volumeSnapshot}, which does not exist`;
  const message = `The database is to be restored from ${source} in this namespace. Check spec.database.managed.restore.`;
  return missingKind(run, [VOLUME_SNAPSHOT]) ?? { reason: 'WaitingForRestoreSource', message };
}

/** Core must never start on a schema that a later version has migrated. An earlier one it migrates itself. */
export async function refuseLaterBackup(view: View<Platform>, version: PlatformVersion): Promise<void> {
  const { spec } = view.object;
  const restore = isManaged(spec, 'database') ? spec.database.managed?.restore : undefined;
  if (!restore || view.get(CNPG_CLUSTER, nameOf(view.object, 'database'))) return;
  const snapshot = await restoreSnapshot(view);
  const writer = snapshot?.metadata.labels?.[VERSION_ANNOTATION];
  if (!writer || !isOlderVersion(version.name, writer)) return;
  throw new Refusal(
    'RestoreSourceTooNew',
    `${restore.backup ?? restore.volumeSnapshot} was written by ${writer}, so ${version.name} cannot run on it. Restore an earlier backup, or create the Platform with spec.version ${writer}.`,
  );
}

/** A Cluster is bootstrapped once, and CloudNativePG refuses one that names two ways. */
export function keepBootstrap(view: View, cluster: KubeObject): KubeObject {
  const bootstrap = view.get(CNPG_CLUSTER, cluster.metadata.name)?.spec.bootstrap;
  if (!bootstrap || !isOfType(cluster, CNPG_CLUSTER) || !(bootstrap.recovery ?? cluster.spec.bootstrap?.recovery))
    return cluster;
  return { ...cluster, spec: { ...cluster.spec, bootstrap } } as KubeObject;
}

export function reportRestore(run: Run): void {
  const { pass, platform } = run;
  const restore = isManaged(platform.spec, 'database') ? platform.spec.database.managed?.restore : undefined;
  if (!restore) return pass.removeCondition(CONDITION);
  const report = (status: boolean, reason: string, message: string): void =>
    pass.setCondition({ type: CONDITION, status, reason, message });

  const wanted = restore.backup ?? restore.volumeSnapshot;
  const cluster = pass.get(CNPG_CLUSTER, nameOf(platform, 'database'));
  const { backup, volumeSnapshots } = cluster?.spec.bootstrap?.recovery ?? {};
  if (cluster && (backup ?? volumeSnapshots?.storage)?.name !== wanted) {
    const message = `Cluster ${cluster.metadata.name} exists, and is never overwritten. To restore ${wanted} in its place, follow docs/runbook.md.`;
    pass.event('Warning', 'DatabaseExists', message);
    return report(false, 'DatabaseExists', message);
  }
  // A later outage does not undo a restore, but a new Cluster does.
  const before = findCondition(pass.status, CONDITION);
  const wasRestored =
    cluster && before?.status === 'True' && Date.parse(before.lastTransitionTime) >= createdAt(cluster);
  const isRestored = wasRestored || isTrue(pass.status, 'DatabaseReady');
  if (isRestored) report(true, 'Restored', `The database was restored from ${wanted}.`);
  else report(false, 'Restoring', `The database is being restored from ${wanted}. See DatabaseReady.`);
}
