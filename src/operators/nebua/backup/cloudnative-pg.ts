import { cloudNativePgRun, CNPG_SCHEDULE_LABEL } from '../../shared/backups';
import { toSixFields } from '../../shared/cron';
import { CNPG_BACKUP, CNPG_CLUSTER, CNPG_SCHEDULED_BACKUP } from '../../../core/foreign-types';
import type { ObjectOf } from '../../../core/objects';
import type { Provider } from './provider';
import type { BackupPlanSpec, NebuaBackupPlan } from './schema';

export function cloudNativePg(plan: NebuaBackupPlan, options: NonNullable<BackupPlanSpec['cloudNativePg']>): Provider {
  const { name } = plan.metadata;
  const { namespace, cluster: clusterName, method, plugin, target } = options;
  return {
    name: 'CloudNativePG',
    types: [CNPG_SCHEDULED_BACKUP, CNPG_BACKUP, CNPG_CLUSTER],
    namespace,
    missingSource: (cluster) =>
      cluster.get(CNPG_CLUSTER, { namespace, name: clusterName }) ? undefined : `Cluster ${namespace}/${clusterName}`,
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
        .map(cloudNativePgRun),
  };
}
