import type { ControllerDeclaration } from '../../../core/operator/access';
import { NAMESPACE, PERSISTENT_VOLUME_CLAIM } from '../../../core/builtin-types';
import {
  CNPG_BACKUP,
  CNPG_CLUSTER,
  CNPG_SCHEDULED_BACKUP,
  VELERO_BACKUP,
  VELERO_SCHEDULE,
  VELERO_STORAGE_LOCATION,
  VOLUME_SNAPSHOT,
} from '../../../core/foreign-types';
import { resourceType } from '../../../core/objects';
import { API_VERSION } from '../identity';
import type { NebuaBackupPlan } from './schema';

export const BACKUP_PLAN = resourceType<NebuaBackupPlan>(API_VERSION, 'NebuaBackupPlan', 'nebuabackupplans', 'Cluster');

export const PLAN_LABEL = 'platform.nebua.io/backup-plan';

export const backupPlanDeclaration: ControllerDeclaration<NebuaBackupPlan> = {
  name: 'nebuabackupplan',
  serves: { type: BACKUP_PLAN, optional: true },
  owns: [
    // Velero's objects live beside its server, whichever namespaces are watched.
    { type: VELERO_SCHEDULE, optional: true, scope: 'cluster' },
    { type: CNPG_SCHEDULED_BACKUP, optional: true },
  ],
  reads: [
    { type: NAMESPACE },
    { type: PERSISTENT_VOLUME_CLAIM },
    { type: VELERO_BACKUP, optional: true, scope: 'cluster' },
    { type: VELERO_STORAGE_LOCATION, optional: true, scope: 'cluster' },
    { type: CNPG_CLUSTER, optional: true },
    { type: CNPG_BACKUP, optional: true },
    // CloudNativePG's snapshots are read too, and they lack the plan's label.
    { type: VOLUME_SNAPSHOT, optional: true },
  ],
  calls: [
    { type: VOLUME_SNAPSHOT, optional: true, verbs: ['create', 'delete'] },
    { type: CNPG_BACKUP, optional: true, verbs: ['delete'] },
  ],
};
