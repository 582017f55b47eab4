import type * as apiextensions from 'kubernetes-types/apiextensions/v1';
import type * as apps from 'kubernetes-types/apps/v1';
import type * as autoscaling from 'kubernetes-types/autoscaling/v2';
import type * as batch from 'kubernetes-types/batch/v1';
import type * as coordination from 'kubernetes-types/coordination/v1';
import type * as core from 'kubernetes-types/core/v1';
import type * as discovery from 'kubernetes-types/discovery/v1';
import type * as networking from 'kubernetes-types/networking/v1';
import type * as policy from 'kubernetes-types/policy/v1';
import type * as rbac from 'kubernetes-types/rbac/v1';
import type * as storage from 'kubernetes-types/storage/v1';
import { resourceType as type } from './objects';

const RBAC = 'rbac.authorization.k8s.io/v1';

export const CONFIG_MAP = type<core.ConfigMap>('v1', 'ConfigMap', 'configmaps');
export const EVENT = type<core.Event>('v1', 'Event', 'events');
export const LIMIT_RANGE = type<core.LimitRange>('v1', 'LimitRange', 'limitranges');
export const NAMESPACE = type<core.Namespace>('v1', 'Namespace', 'namespaces', 'Cluster');
export const NODE = type<core.Node>('v1', 'Node', 'nodes', 'Cluster');
export const PERSISTENT_VOLUME_CLAIM = type<core.PersistentVolumeClaim>(
  'v1',
  'PersistentVolumeClaim',
  'persistentvolumeclaims',
);
export const POD = type<core.Pod>('v1', 'Pod', 'pods');
export const RESOURCE_QUOTA = type<core.ResourceQuota>('v1', 'ResourceQuota', 'resourcequotas');
export const SECRET = type<core.Secret>('v1', 'Secret', 'secrets');
export const SERVICE = type<core.Service>('v1', 'Service', 'services');
export const SERVICE_ACCOUNT = type<core.ServiceAccount>('v1', 'ServiceAccount', 'serviceaccounts');

export const DAEMON_SET = type<apps.DaemonSet>('apps/v1', 'DaemonSet', 'daemonsets');
export const DEPLOYMENT = type<apps.Deployment>('apps/v1', 'Deployment', 'deployments');
export const REPLICA_SET = type<apps.ReplicaSet>('apps/v1', 'ReplicaSet', 'replicasets');
export const STATEFUL_SET = type<apps.StatefulSet>('apps/v1', 'StatefulSet', 'statefulsets');
export const CRON_JOB = type<batch.CronJob>('batch/v1', 'CronJob', 'cronjobs');
export const JOB = type<batch.Job>('batch/v1', 'Job', 'jobs');

export const HORIZONTAL_POD_AUTOSCALER = type<autoscaling.HorizontalPodAutoscaler>(
  'autoscaling/v2',
  'HorizontalPodAutoscaler',
  'horizontalpodautoscalers',
);
export const POD_DISRUPTION_BUDGET = type<policy.PodDisruptionBudget>(
  'policy/v1',
  'PodDisruptionBudget',
  'poddisruptionbudgets',
);
export const LEASE = type<coordination.Lease>('coordination.k8s.io/v1', 'Lease', 'leases');
export const STORAGE_CLASS = type<storage.StorageClass>(
  'storage.k8s.io/v1',
  'StorageClass',
  'storageclasses',
  'Cluster',
);

export const ENDPOINT_SLICE = type<discovery.EndpointSlice>('discovery.k8s.io/v1', 'EndpointSlice', 'endpointslices');
export const INGRESS = type<networking.Ingress>('networking.k8s.io/v1', 'Ingress', 'ingresses');
export const INGRESS_CLASS = type<networking.IngressClass>(
  'networking.k8s.io/v1',
  'IngressClass',
  'ingressclasses',
  'Cluster',
);
export const NETWORK_POLICY = type<networking.NetworkPolicy>(
  'networking.k8s.io/v1',
  'NetworkPolicy',
  'networkpolicies',
);

export const CLUSTER_ROLE = type<rbac.ClusterRole>(RBAC, 'ClusterRole', 'clusterroles', 'Cluster');
export const CLUSTER_ROLE_BINDING = type<rbac.ClusterRoleBinding>(
  RBAC,
  'ClusterRoleBinding',
  'clusterrolebindings',
  'Cluster',
);
export const ROLE = type<rbac.Role>(RBAC, 'Role', 'roles');
export const ROLE_BINDING = type<rbac.RoleBinding>(RBAC, 'RoleBinding', 'rolebindings');

export const CRD = type<apiextensions.CustomResourceDefinition>(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'customresourcedefinitions',
  'Cluster',
);
