import { SECRET } from '../../../src/core/builtin-types';
import { RABBITMQ_CLUSTER } from '../../../src/core/foreign-types';
import { mergePatch } from '../../../src/core/json';
import { login, type Pass, referenceTo, RETRY, type UpstreamOperator } from './controller';
import { canonicalAmount, omitEmpty, thousandths } from './go-encoding';

const FINALIZER = 'deletion.finalizers.rabbitmqclusters.rabbitmq.com';
const DEFAULT_IMAGE = 'rabbitmq:4.2.6-management';
/** Pointers, maps and Kubernetes' own types, in which an empty value means something. */
const KEPT = ['replicas', 'storageClassName', 'delayStartSeconds', 'terminationGracePeriodSeconds', 'override'];

function amounts(list: Record<string, string> = {}) {
  const entries = Object.entries(list).map(([name, amount]) => [name, canonicalAmount(amount)]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const withAmounts = ({ limits, requests, ...rest }: any = {}) => ({
  ...rest,
  limits: amounts(limits),
  requests: amounts(requests),
});

function reencodedOverride(override: any = {}) {
  const containers = override.statefulSet?.spec?.template?.spec?.containers?.map((container) => ({
    ...container,
    resources: withAmounts(container.resources),
  }));
  return containers
    ? mergePatch(override, { statefulSet: { spec: { template: { spec: { containers } } } } })
    : override;
}

function reencoded(given: any) {
  const spec = omitEmpty(given, [...KEPT, 'annotations', 'labels', 'affinity', 'resources', 'externalSecret']);
  const { resources, persistence } = spec;
  return {
    rabbitmq: {},
    tls: {},
    ...spec,
    override: reencodedOverride(spec.override),
    tolerations: spec.tolerations?.map((toleration) => omitEmpty(toleration, ['tolerationSeconds'])),
    image: spec.image ?? DEFAULT_IMAGE,
    secretBackend: { externalSecret: {}, ...spec.secretBackend },
    persistence: { ...persistence, storage: canonicalAmount(persistence.storage) },
    resources: withAmounts(resources),
  };
}

/** Why the operator will not carry out the spec, given what it last deployed. */
function refusal(pass: Pass): { reason: string; message: string } | undefined {
  const { replicas, persistence } = pass.object.spec;
  const { deployed = pass.object.spec } = pass.memory;
  if (replicas > 0 && replicas < deployed.replicas) {
    const message = `Cluster Scale down not supported; tried to scale cluster from ${deployed.replicas} nodes to ${replicas} nodes`;
    return { reason: 'UnsupportedOperation', message };
  }
  if (thousandths(persistence.storage) < thousandths(deployed.persistence.storage)) {
    return { reason: 'FailedReconcilePVC', message: 'shrinking persistent volumes is not supported' };
  }
  if (!pass.fails('brokerReconcile')) return undefined;
  return { reason: 'Error', message: `services "${pass.object.metadata.name}" is forbidden: exceeded quota: services` };
}

async function tlsRefusal(pass: Pass): Promise<{ reason: string; message: string } | undefined> {
  const { secretName, caSecretName, disableNonTLSListeners } = pass.object.spec.tls;
  const reason = 'TLSError';
  if (!secretName)
    return disableNonTLSListeners && { reason, message: 'disableNonTLSListeners needs TLS to be enabled' };
  const needs = [[secretName, 'tls.crt'], [secretName, 'tls.key'], ...(caSecretName ? [[caSecretName, 'ca.crt']] : [])];
  for (const [name, key] of needs) {
    const data = await pass.readSecret(name);
    if (!data?.[key])
      return { reason, message: data ? `TLS secret ${name} lacks ${key}` : `secrets "${name}" not found` };
  }
}

function podConditions(pass: Pass) {
  const { replicas, resources } = pass.memory.deployed;
  const [limit, request] = [resources.limits?.memory, resources.requests?.memory];
  const unready =
    replicas === 0
      ? { reason: 'ScaledToZero' }
      : pass.fails('crashingBroker') && { reason: 'NotAllPodsReady', message: `0/${replicas} Pods ready` };
  const isUneven = Boolean(limit && request) && thousandths(limit) !== thousandths(request);
  return [
    pass.condition('AllReplicasReady', !unready, unready || { reason: 'AllPodsAreReady' }),
    // An endpoint counts whether or not it is ready.
    pass.condition('ClusterAvailable', replicas > 0, {
      reason: replicas > 0 ? 'AtLeastOneEndpointAvailable' : 'NoEndpointsAvailable',
    }),
    pass.condition('NoWarnings', !isUneven, { reason: isUneven ? 'MemoryRequestAndLimitDifferent' : 'NoWarnings' }),
  ];
}

async function reconcile(pass: Pass) {
  const { name, namespace, deletionTimestamp, finalizers = [], labels = {} } = pass.object.metadata;
  if (deletionTimestamp) return pass.update({ finalizers: finalizers.filter((each) => each !== FINALIZER) });
  if (labels['rabbitmq.com/pauseReconciliation'] === 'true') return;
  await pass.update({ spec: reencoded(pass.object.spec), finalizers: [...new Set([...finalizers, FINALIZER])] });

  const secret = `${name}-default-user`;
  await pass.apply(SECRET, {
    metadata: {
      name: secret,
      labels: {
        'app.kubernetes.io/name': name,
        'app.kubernetes.io/component': 'rabbitmq',
        'app.kubernetes.io/part-of': 'rabbitmq',
      },
      ownerReferences: [referenceTo(pass.object)],
    },
    stringData: { ...login(secret), host: `${name}.${namespace}.svc`, port: '5672' },
  });

  const uncertified = await tlsRefusal(pass);
  const refused = uncertified ?? refusal(pass);
  if (!refused || !pass.memory.deployed) pass.memory.deployed = pass.object.spec;
  const { spec, metadata } = pass.object;
  // The last steps of a pass ask the broker's pods, so they wait for those.
  const isUp = !pass.fails('crashingBroker');
  if (isUp && !refused) {
    const version = /:(\d[\d.]*)/.exec(spec.image)?.[1] ?? '4.2.6';
    const versions = { 'rabbitmq.com/version': version, 'rabbitmq.com/erlang-version': '27.3.4' };
    await pass.update({ annotations: { ...metadata.annotations, ...versions } });
  }
  const success = refused
    ? pass.condition('ReconcileSuccess', false, refused)
    : isUp
      ? pass.condition('ReconcileSuccess', true, { reason: 'Success', message: 'Finish reconciling' })
      : (pass.object.status?.conditions?.find(({ type }) => type === 'ReconcileSuccess') ??
        pass.condition('ReconcileSuccess', 'Unknown', { reason: 'Initialising' }));
  await pass.setStatus({
    conditions: [...podConditions(pass), success],
    binding: { name: secret },
    defaultUser: {
      serviceReference: { name, namespace },
      secretReference: { name: secret, namespace, keys: { username: 'username', password: 'password' } },
    },
    quorumStatus: isUp ? 'ok' : 'unavailable',
    observedGeneration: isUp && !refused ? metadata.generation : undefined,
  });
  return uncertified ? RETRY : undefined;
}

/** The RabbitMQ cluster operator 2.21.0, less the StatefulSet and what serves it. */
export const rabbitMq: UpstreamOperator = { manager: 'manager', reconcilers: [[RABBITMQ_CLUSTER, reconcile]] };
