import { ApiError } from '../../../../../../src/kube/errors';
import { assessComponents } from '../../../../../../src/operators/ilm/platform/status/availability';
import { failureOf } from '../../../../../../src/operators/ilm/platform/status/failures';
import { passGate } from '../../../../../../src/operators/ilm/platform/controller/parts';
import { chooseVersion, refuseRival } from '../../../../../../src/operators/ilm/platform/guards/version';
import { majorUpgrade } from '../../../../../../src/operators/ilm/platform/engines';
import { ApplyError } from '../../../../../../src/runtime/pass/errors';

function outcomeOf(decide) {
  try {
    return decide();
  } catch (error: any) {
    return error.reason;
  }
}

test.each([
  [undefined, undefined, '2.19.0'],
  ['', '2.17.0', '2.17.0'],
  ['2.18.0', '2.17.0', '2.18.0'],
  ['2.18.0', '2.19.0', 'DowngradeForbidden'],
  ['2.9.0', '2.17.0', 'DowngradeForbidden'],
  ['2.9.0', undefined, 'UnsupportedVersion'],
  ['latest', '2.19.0', 'UnsupportedVersion'],
  [undefined, '2.99.0', 'UnsupportedVersion'],
])('version %j with %j running gives %s', (asked, running, expected) => {
  expect(outcomeOf(() => chooseVersion(asked, running).name)).toBe(expected);
});

test('the Platform that runs wins, then the oldest, then the first by name', () => {
  const platform = (name, day, observedVersion?): any => ({
    metadata: { name, creationTimestamp: `2026-01-0${day}T00:00:00Z` },
    status: { observedVersion },
  });
  const winners = (...all) =>
    all.filter((each) => !outcomeOf(() => refuseRival(each, all))).map(({ metadata }) => metadata.name);
  expect(winners(platform('a', 2), platform('b', 1))).toEqual(['b']);
  expect(winners(platform('a-2', 1), platform('a', 1))).toEqual(['a']);
  expect(winners(platform('a', 1), platform('b', 1, '2.19.0'))).toEqual(['b']);
});

test.each([
  ['pg:17.4', 'pg:18', { from: 17, to: 18 }],
  ['host:5000/rabbitmq:3.13-management@sha256:99', 'rabbitmq:4.0-management', { from: 3, to: 4 }],
  ['pg:9.6', undefined, { from: 9, to: 18 }],
  ['pg:17.4', 'pg:17.10', undefined],
  ['pg:18', 'pg:17', undefined],
  ['host:5/pg', 'pg:18', undefined],
  [undefined, 'pg:18', undefined],
])('going from image %s to %s is the major upgrade %j', (running, wanted, expected) => {
  expect(majorUpgrade(running, wanted, '18')).toEqual(expected);
});

describe('Available', () => {
  const settled = { observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2 };
  const rolling = { ...settled, replicas: 3, updatedReplicas: 1 };
  test.each([
    ['core', 2, settled, false, [true, false]],
    ['core', 2, { ...settled, observedGeneration: 1 }, false, [false, true]],
    ['core', 2, rolling, false, [false, true]],
    ['core', 2, rolling, true, [true, true]],
    ['api-gateway', 2, { ...settled, availableReplicas: 0 }, true, [false, true]],
    ['api-gateway', 0, { observedGeneration: 2 }, true, [false, true]],
    ['scheduler', 0, { observedGeneration: 2 }, false, [true, false]],
  ])(
    'and Progressing, for %s with %i wanted and %j, having been %s, are %j',
    (name, replicas, status, was, expected) => {
      const live: any = { kind: 'Deployment', metadata: { name, generation: 2 }, spec: { replicas }, status };
      expect(assessComponents([{ name, live }], was).map((condition) => condition.status)).toEqual(expected);
    },
  );
});

test('a refusal by the API server is reported without its words, and a passing one not at all', () => {
  const queue = { apiVersion: 'rabbitmq.com/v1beta1', kind: 'Queue', metadata: { name: 'tenant-queue' } };
  const failure = failureOf(
    new ApplyError(
      queue,
      new ApiError(422, { details: { causes: [{ field: 'spec.vhost' }] }, message: 'vhost "tenant"' }),
    ),
    'ManagedMessagingError',
  );
  expect(failure).toMatchObject({
    reason: 'ManagedMessagingError',
    retry: false,
    message: expect.not.stringContaining('tenant'),
  });
  expect(failureOf(new ApiError(403, { reason: 'Forbidden' }), 'PruneError')).toMatchObject({
    reason: 'PruneError',
    retry: true,
  });
  expect([409, 429, 503].map((code) => failureOf(new ApiError(code, {}), 'ApplyError'))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('a webhook that does not answer is waited for, while any other passing failure ends the pass', async () => {
  const said: any[] = [];
  const run: any = { pass: { setCondition: (condition) => said.push(condition) }, lookAgainIn: (ms) => said.push(ms) };
  const gate = { condition: 'EdgeReady', ready: { reason: 'Reconciled', message: '' } };
  const meet = (message) => passGate(run, gate, true, () => Promise.reject(new ApiError(500, { message })));
  await meet('Internal error occurred: failed calling webhook "webhook.cert-manager.io"');
  await expect(meet('etcdserver: request timed out')).rejects.toThrow('timed out');
  expect(said).toMatchObject([3000, { type: 'EdgeReady', status: false, reason: 'WaitingForWebhook' }]);
});
