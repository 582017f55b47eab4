import { DEPLOYMENT } from '../../../../../src/core/builtin-types';
import * as types from '../../../../../src/core/foreign-types';
import { awaitChildren, firstObstacle } from '../../../../../src/operators/ilm/platform/status/children';
import { awaitEdge, awaitSuppliedSecret } from '../../../../../src/operators/ilm/platform/status/edge';
import { nextAttemptAt } from '../../../../../src/operators/ilm/platform/controller/realm-import';
import { failuresExpectedUntil } from '../../../../../src/operators/ilm/platform/status/topology';
import { OWN_GATEWAY } from '../../../../../src/operators/ilm/platform/names';
import { troubleOf, verdictOf } from '../../../../../src/operators/ilm/platform/readiness';

/** An object at generation 2. */
const live = ({ apiVersion, kind }, status?, spec = {}): any => ({
  apiVersion,
  kind,
  metadata: { name: 'x', namespace: 'ns', generation: 2 },
  spec,
  status,
});

/** Each condition is `Type Status Reason`, with any further fields after it. */
const says = (...all: (string | [string, object])[]) => ({
  conditions: all.map((each) => {
    const [text, more] = typeof each === 'string' ? [each, {}] : each;
    const [type, status, reason] = text.split(' ');
    return { type, status, reason, ...more };
  }),
});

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

describe("a part's condition", () => {
  const reasons = { waiting: 'Waiting', failed: 'Failed' };
  const failed = live(types.RABBITMQ_QUEUE, says(['Ready False FailedCreateOrUpdate', { message: 'dial 10.0.0.1' }]));

  test("names the worst child, and leaves its operator's words to keelson status", () => {
    expect(awaitChildren([live(types.RABBITMQ_USER), failed], reasons)).toEqual({
      reason: 'Failed',
      message: 'One Queue has failed: Ready is False (FailedCreateOrUpdate). See: keelson status',
    });
    expect(verdictOf(failed)).toEqual({ state: 'failed', cause: expect.stringContaining('dial 10.0.0.1') });
  });

  test('does not change with the number of pods', () => {
    const [none, one] = ['0/3', '1/3'].map((count) =>
      awaitChildren([live(types.RABBITMQ_CLUSTER, pods(`${count} Pods ready`))], reasons),
    );
    expect(none).toEqual({ reason: 'Waiting', message: one!.message });
  });

  test('does not hide a failure behind a child that still serves', () => {
    const serving = awaitChildren([live(types.RABBITMQ_CLUSTER, pods('2/3 Pods ready'))], reasons);
    expect(firstObstacle(undefined, serving)!.reason).toBe('PartlyReady');
    expect(firstObstacle(serving, awaitChildren([failed], reasons))!.reason).toBe('Failed');
  });
});

describe('the edge', () => {
  const acme = live(types.ISSUER, says('Ready True'), { acme: {} });
  const [pending, issued] = ['Ready False', 'Ready True'].map((text) => live(types.CERTIFICATE, says(text)));
  const order = (name): any => ({ metadata: { annotations: { 'cert-manager.io/certificate-name': name } } });
  const route = (reason) =>
    live(types.OPENSHIFT_ROUTE, { ingress: [router('ours', `Admitted False ${reason}`)] }, SPECS.Route);
  const gateway = live(types.GATEWAY, says('Accepted False ListenersNotValid'));
  const refusedOn = (sectionName, name: string = OWN_GATEWAY) => {
    const parentRef = { name, sectionName };
    const parents = [{ parentRef, ...says('Accepted False NoMatchingParent') }];
    return live(types.HTTP_ROUTE, { parents }, { parentRefs: [parentRef] });
  };

  test.each([
    ['a certificate of a CA', [pending], [], 'WaitingForEdge'],
    ["one of Let's Encrypt", [acme, pending], [], 'WaitingForAcme'],
    ["one of the user's ACME issuer", [pending], [order('x')], 'WaitingForAcme'],
    ["one beside another's Order", [pending], [order('other')], 'WaitingForEdge'],
    ['a Gateway without its ACME certificate', [acme, pending, gateway], [], 'WaitingForAcme'],
    ['a route on its HTTPS listener', [acme, pending, gateway, refusedOn('https')], [], 'WaitingForAcme'],
    ['the same under a CA', [pending, gateway, refusedOn('https')], [], 'WaitingForEdge'],
    ['that route once the certificate is there', [acme, issued, refusedOn('https')], [], 'EdgeFailed'],
    ['a refused route on the HTTP listener', [acme, pending, refusedOn('http')], [], 'EdgeFailed'],
    ["a refused route on the user's Gateway", [acme, pending, refusedOn('https', 'theirs')], [], 'EdgeFailed'],
    ['a Route without it', [acme, pending, route('ExternalCertificateValidationFailed')], [], 'WaitingForAcme'],
    ['a Route whose host is taken', [acme, pending, route('HostAlreadyClaimed')], [], 'EdgeFailed'],
    ['a refused Gateway that has its certificate', [acme, issued, gateway], [], 'EdgeFailed'],
    ['an issued certificate', [acme, issued], [order('x')], undefined],
  ])('waits for %s as it should', (_, objects, orders, reason) => {
    expect(awaitEdge(objects, orders)?.reason).toBe(reason);
  });
});

test.each([
  ['secret', undefined, 'tls.crt'],
  ['secret', { 'tls.crt': 'eA==' }, 'tls.key'],
  ['secret', { 'tls.crt': 'eA==', 'tls.key': 'eA==' }, undefined],
  ['internal', undefined, undefined],
])('an edge with the source %s, whose Secret holds %j, waits for %s', async (source, data, key) => {
  const view: any = {
    object: { spec: { edge: { enabled: true, tls: { source, secretRef: 'mine' } } } },
    read: () => Promise.resolve(data && { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'mine' }, data }),
  };
  expect(await awaitSuppliedSecret(view)).toEqual(
    key && { reason: 'WaitingForEdge', message: expect.stringContaining(`${key} of Secret mine`) },
  );
});

test('a topology object that was never declared may fail for a minute after it and the broker are there', () => {
  const at = (seconds) => new Date(seconds * 1000).toISOString();
  const until = (created, brokerReady, status = {}) => {
    const binding = live(types.RABBITMQ_BINDING, { ...says('Ready False FailedCreateOrUpdate'), ...status });
    binding.metadata.creationTimestamp = at(created);
    const broker = live(
      types.RABBITMQ_CLUSTER,
      says(['AllReplicasReady True', { lastTransitionTime: at(brokerReady) }]),
    );
    return failuresExpectedUntil(broker, [binding]) / 1000;
  };
  expect([until(100, 10), until(100, 500), until(100, 500, BEFORE)]).toEqual([160, 560, 0]);
});

test('a failed import is tried again at once for a changed realm, and otherwise ever later, within bounds', () => {
  const created = Date.parse('2026-01-01T00:00:00Z');
  const pause = (generation, seconds) => {
    const failed: any = { metadata: { generation, creationTimestamp: '2026-01-01T00:00:00Z' } };
    return Math.max(nextAttemptAt(failed, created - seconds * 1000) - created, 0) / 1000;
  };
  expect([pause(2, 600), pause(1, -5), pause(1, 600), pause(1, 86_400)]).toEqual([0, 20, 300, 900]);
});
