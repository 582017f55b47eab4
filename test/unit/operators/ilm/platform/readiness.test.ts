import { DEPLOYMENT } from '../../../../../src/core/builtin-types';
import * as types from '../../../../../src/core/foreign-types';
import { troubleOf } from '../../../../../src/operators/ilm/platform/readiness';
import { live, says } from './fixtures';

/** An object at generation 2. */
const NOW = { observedGeneration: 2 };
const BEFORE = { observedGeneration: 1 };
const HEALTHY = { ...says('Ready True'), phase: 'Cluster in healthy state', readyInstances: 3, image: 'pg:18.1' };
const inPhase = (phase, readyInstances?) => ({ ...says('Ready False'), phase, readyInstances });
const pods = (message) => says('ClusterAvailable True', ['AllReplicasReady False NotAllPodsReady', { message }]);
const counts = { ...NOW, replicas: 2, updatedReplicas: 2 };
const parent = (name, ...conditions) => ({ parentRef: { name, namespace: 'ns' }, ...says(...conditions) });
const router = (host, condition) => ({ host, ...says(condition) });

const SPECS = {
  Cluster: { instances: 3, imageName: 'pg:18.1' },
  Deployment: { replicas: 2 },
  HTTPRoute: { parentRefs: [{ name: 'ours' }] },
  Route: { host: 'ours' },
};

const CASES: [any, object | undefined, string][] = [
  [types.CERTIFICATE, undefined, 'waiting'],
  [types.CERTIFICATE, says(['Ready True', NOW]), 'ready'],
  [types.CERTIFICATE, says(['Ready True', BEFORE]), 'partial'],
  [types.CERTIFICATE, says('Ready False DoesNotExist', 'Issuing True DoesNotExist'), 'waiting'],
  [types.CERTIFICATE, says('Ready False DoesNotExist', ['Issuing False Failed', NOW]), 'failed'],
  [types.CERTIFICATE, says('Ready False DoesNotExist', ['Issuing False Failed', BEFORE]), 'waiting'],
  [types.ISSUER, says('Ready False ErrGetKeyPair'), 'waiting'],

  [types.CNPG_CLUSTER, undefined, 'waiting'],
  [types.CNPG_CLUSTER, HEALTHY, 'ready'],
  [types.CNPG_CLUSTER, { ...HEALTHY, readyInstances: 1 }, 'partial'],
  [types.CNPG_CLUSTER, { ...HEALTHY, image: 'pg:18.0' }, 'partial'],
  [types.CNPG_CLUSTER, { ...HEALTHY, readyInstances: undefined }, 'waiting'],
  [types.CNPG_CLUSTER, inPhase('Waiting for user action', 3), 'partial'],
  [types.CNPG_CLUSTER, inPhase('Setting up primary'), 'waiting'],
  [types.CNPG_CLUSTER, inPhase('Waiting for the instances to become active', 2), 'partial'],
  [types.CNPG_CLUSTER, inPhase('Failing over', 2), 'waiting'],
  [types.CNPG_CLUSTER, inPhase('Cluster is unrecoverable and needs manual intervention'), 'failed'],
  [types.CNPG_CLUSTER, inPhase('Unable to create required cluster objects', 3), 'failed'],
  [types.CNPG_DATABASE, { applied: true }, 'ready'],
  [types.CNPG_DATABASE, { applied: false }, 'failed'],
  [DEPLOYMENT, { ...counts, availableReplicas: 2 }, 'ready'],
  [DEPLOYMENT, { ...counts, availableReplicas: 1 }, 'partial'],
  [DEPLOYMENT, counts, 'waiting'],
  [DEPLOYMENT, { ...NOW, ...says('ReplicaFailure True FailedCreate') }, 'failed'],

  [types.RABBITMQ_CLUSTER, { ...NOW, ...says('AllReplicasReady True', 'ReconcileSuccess True') }, 'ready'],
  [types.RABBITMQ_CLUSTER, { ...BEFORE, ...says('AllReplicasReady True', 'ReconcileSuccess True') }, 'partial'],
  [types.RABBITMQ_CLUSTER, says('AllReplicasReady True', 'ReconcileSuccess False FailedReconcilePVC'), 'failed'],
  [types.RABBITMQ_CLUSTER, pods('0/1 Pods ready'), 'waiting'],
  [types.RABBITMQ_CLUSTER, pods('1/2 Pods ready'), 'waiting'],
  [types.RABBITMQ_CLUSTER, pods('2/3 Pods ready'), 'partial'],
  [types.RABBITMQ_QUEUE, undefined, 'waiting'],
  [types.RABBITMQ_BINDING, { ...NOW, ...says('Ready True') }, 'ready'],
  [types.RABBITMQ_USER, { ...BEFORE, ...says('Ready True') }, 'partial'],
  [types.RABBITMQ_PERMISSION, says('Ready False FailedCreateOrUpdate'), 'failed'],

  [types.KEYCLOAK, says(['Ready True', NOW], 'HasErrors False'), 'ready'],
  [types.KEYCLOAK, says(['Ready True', BEFORE]), 'partial'],
  [types.KEYCLOAK, { ...says('Ready False'), instances: 0 }, 'waiting'],
  [types.KEYCLOAK, { ...says('Ready False'), instances: 1 }, 'partial'],
  [types.KEYCLOAK, says('Ready True', ['HasErrors True', NOW]), 'failed'],
  [types.KEYCLOAK_REALM_IMPORT, says('Done True'), 'ready'],
  [types.KEYCLOAK_REALM_IMPORT, says('Done False', 'Started True', 'HasErrors False'), 'waiting'],
  [types.KEYCLOAK_REALM_IMPORT, says(['HasErrors True', { message: 'Deployment not yet ready' }]), 'waiting'],
  [types.KEYCLOAK_REALM_IMPORT, says(['HasErrors True', { message: 'Import Job failed' }]), 'failed'],

  [types.GATEWAY, says('Accepted Unknown Pending'), 'waiting'],
  [types.GATEWAY, says(['Accepted True', NOW]), 'ready'],
  [types.GATEWAY, says(['Accepted False ListenersNotValid', NOW]), 'failed'],
  [types.HTTP_ROUTE, undefined, 'waiting'],
  [types.HTTP_ROUTE, { parents: [parent('earlier', 'Accepted True')] }, 'waiting'],
  [types.HTTP_ROUTE, { parents: [parent('ours', 'Accepted True', 'ResolvedRefs True')] }, 'ready'],
  [types.HTTP_ROUTE, { parents: [parent('ours', 'Accepted False NotAllowedByListeners')] }, 'failed'],
  [types.HTTP_ROUTE, { parents: [parent('ours', ['Accepted False NotAllowedByListeners', BEFORE])] }, 'waiting'],
  [types.HTTP_ROUTE, { parents: [parent('ours', 'Accepted True', 'ResolvedRefs False BackendNotFound')] }, 'failed'],
  [types.OPENSHIFT_ROUTE, { ingress: [router('ours', 'Admitted False'), router('ours', 'Admitted True')] }, 'ready'],
  [types.OPENSHIFT_ROUTE, { ingress: [router('earlier', 'Admitted True')] }, 'waiting'],
  [types.OPENSHIFT_ROUTE, { ingress: [router('ours', 'Admitted False HostAlreadyClaimed')] }, 'failed'],
];

test.each(CASES.map(([type, status, state]) => [type.kind, status, state, type]))(
  'a %s with the status %j is %s',
  (kind, status, state, type) => {
    expect(troubleOf(live(type, status, SPECS[kind]))?.state ?? 'ready').toBe(state);
  },
);
