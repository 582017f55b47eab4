import { cloudNativePgRun, CNPG_SCHEDULE_LABEL } from '../../shared/backups';
import { toSixFields } from '../../shared/cron';
import { CNPG_BACKUP, CNPG_CLUSTER, CNPG_SCHEDULED_BACKUP, VOLUME_SNAPSHOT } from '../../../core/foreign-types';
import type { ObjectOf } from '../../../core/objects';
import { createdAt } from '../../../core/time';
import type { Reader } from '../../../runtime/pass/pass';
import { conditionIn } from '../shared/objects';
import { BEING_DELETED, type Provider } from './provider';
import type { BackupPlanSpec, NebuaBackupPlan } from './schema';

export function cloudNativePg(plan: NebuaBackupPlan, options: NonNullable<BackupPlanSpec['cloudNativePg']>): Provider {
  const { name } = plan.metadata;
  const { namespace, cluster: clusterName, method, plugin, target } = options;
  const databaseIn = (cluster: Reader) => cluster.get(CNPG_CLUSTER, { namespace, name: clusterName });
  const whyUnusable = (backup: ObjectOf<typeof CNPG_BACKUP>, cluster: Reader): string | undefined => {
    if (backup.metadata.deletionTimestamp) return BEING_DELETED;
    const database = databaseIn(cluster);
    if (database && createdAt(backup) < createdAt(database)) return `is of an earlier Cluster named ${clusterName}`;
    const lost = backup.status?.snapshotBackupStatus?.elements?.find((element) => {
      const snapshot = cluster.get(VOLUME_SNAPSHOT, { namespace, name: element.name });
      return !snapshot || snapshot.metadata.deletionTimestamp;
    });
    return lost && `has lost its VolumeSnapshot ${lost.name}`;
  };
  return {
    name: 'CloudNativePG',
    types: [CNPG_SCHEDULED_BACKUP, CNPG_BACKUP, CNPG_CLUSTER],
    namespace,
    missingSource: (cluster) => (databaseIn(cluster) ? undefined : `Cluster ${namespace}/${clusterName}`),
    render: (cron): ObjectOf<typeof CNPG_SCHEDULED_BACKUP>[] => [
      {
        apiVersion: CNPG_SCHEDULED_BACKUP.apiVersion,
        kind: CNPG_SCHEDULED_BACKUP.kind,
        metadata: { name, namespace },
        spec: {
          schedule: toSixFields(cron),
          suspend: plan.spec.suspend,
          cluster: { name: clusterName },
          backupOwnerReference: 'none',
          method,
          ...(plugin && { pluginConfiguration: plugin }),
          ...(target && { target }),
        },
      },
    ],
    runs: (cluster) =>
      cluster
        .list(CNPG_BACKUP, { namespace, labels: { [CNPG_SCHEDULE_LABEL]: name } })
        .filter(({ spec }) => spec.cluster.name === clusterName)
        .map((backup) => ({ ...cloudNativePgRun(backup), unusable: whyUnusable(backup, cluster) })),
    storageProblem(cluster) {
      const database = method === 'volumeSnapshot' ? undefined : databaseIn(cluster);
      if (!database || !conditionIn(database, 'ContinuousArchiving', 'False')) return undefined;
      return `Cluster ${namespace}/${clusterName} cannot archive to its store. See its ContinuousArchiving condition.`;
    },
  };
}
