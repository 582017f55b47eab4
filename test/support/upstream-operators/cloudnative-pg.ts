import { DEPLOYMENT, SECRET } from '../../../src/core/builtin-types';
import { CNPG_CLUSTER, CNPG_DATABASE, CNPG_POOLER } from '../../../src/core/foreign-types';
import { isTrue, login, type Pass, referenceTo, RETRY, type UpstreamOperator } from './controller';

const DEFAULT_IMAGE = 'ghcr.io/cloudnative-pg/postgresql:18.3-system-trixie';

async function reconcileCluster(pass: Pass): Promise<void> {
  const { spec, metadata, status } = pass.object;
  const { name } = metadata;
  if (metadata.deletionTimestamp) return;
  await pass.apply(SECRET, {
    metadata: { name: `${name}-app`, labels: { 'cnpg.io/cluster': name }, ownerReferences: [referenceTo(pass.object)] },
    type: 'kubernetes.io/basic-auth',
    stringData: login(name),
  });
  const isHealthy = !pass.fails('unhealthyCluster');
  const ready = isHealthy
    ? { reason: 'ClusterIsReady', message: 'Cluster is Ready' }
    : { reason: 'ClusterIsNotReady', message: 'Cluster Is Not Ready' };
  await pass.setStatus({
    phase: isHealthy ? 'Cluster in healthy state' : 'Waiting for the instances to become active',
    image: spec.imageName ?? status?.image ?? DEFAULT_IMAGE,
    instances: spec.instances,
    readyInstances: isHealthy ? spec.instances : null,
    currentPrimary: `${name}-1`,
    writeService: `${name}-rw`,
    conditions: [pass.condition('Ready', isHealthy, ready)],
  });
}

/** A Pooler's status counts the pods that were made, ready or not. Only its Deployment says which are ready. */
async function reconcilePooler(pass: Pass) {
  const { spec, metadata } = pass.object;
  if (metadata.deletionTimestamp) return;
  if (!pass.get(CNPG_CLUSTER, spec.cluster.name)) return RETRY;
  const selector = { 'cnpg.io/poolerName': metadata.name };
  const labels = {
    ...selector,
    'cnpg.io/cluster': spec.cluster.name,
    'cnpg.io/podRole': 'pooler',
    'app.kubernetes.io/name': 'postgresql',
    'app.kubernetes.io/instance': spec.cluster.name,
    'app.kubernetes.io/component': 'pooler',
    'app.kubernetes.io/managed-by': 'cloudnative-pg',
  };
  const container = {
    name: 'pgbouncer',
    image: 'ghcr.io/cloudnative-pg/pgbouncer:1.25.1',
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
    ...spec.template?.spec?.containers?.find(({ name }) => name === 'pgbouncer'),
  };
  await pass.apply(DEPLOYMENT, {
    metadata: { name: metadata.name, labels, ownerReferences: [referenceTo(pass.object)] },
    spec: {
      replicas: spec.instances,
      selector: { matchLabels: selector },
      template: {
        metadata: { labels: { ...spec.template?.metadata?.labels, ...labels } },
        spec: {
          securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
          containers: [container],
        },
      },
    },
  });
  await pass.setStatus({ instances: spec.instances });
}

/** The primary instance applies a Database, so nothing is said about one until its Cluster is up. */
async function reconcileDatabase(pass: Pass) {
  const { spec, metadata } = pass.object;
  if (metadata.deletionTimestamp) return;
  if (!isTrue(pass.get(CNPG_CLUSTER, spec.cluster.name), 'Ready')) return RETRY;
  const applied = !pass.fails('failedDatabase');
  const problem = 'ERROR: permission denied (SQLSTATE 42501)';
  await pass.setStatus({
    applied,
    observedGeneration: applied ? metadata.generation : undefined,
    message: applied ? null : 'database object reconciliation failed',
    schemas: spec.schemas?.map(({ name }) => ({ name, applied, message: applied ? undefined : problem })),
  });
}

/** A light CloudNativePG: no instance, no backup and no webhook. */
export const cloudNativePg: UpstreamOperator = {
  manager: 'manager',
  reconcilers: [
    [CNPG_CLUSTER, reconcileCluster],
    [CNPG_POOLER, reconcilePooler],
    [CNPG_DATABASE, reconcileDatabase],
  ],
};
