import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { BrokerAdmin } from '../../../../../../src/operators/ilm/platform/migration/broker-admin';
import {
  advance,
  begin,
  type BrokerObservation,
  needsBrokerPoll,
  type MigrationObservation,
} from '../../../../../../src/operators/ilm/platform/migration/machine';
import type { Migration } from '../../../../../../src/operators/ilm/platform/migration/record';
import { MANAGED_BROKER, platformWith } from '../../../../../support/ilm/platforms';

const specWith = (managed: object) => platformWith(MANAGED_BROKER, { messaging: { managed } }).spec;
const FORCED = specWith({ forceCutoverForVersion: '2.19.0' });
const FENCED = ['scheduler', 'api-gateway'];
const ALL = [...FENCED, 'core'];
const EMPTY = { queued: 0, connections: 0 };
const TIMEOUT_MS = 900_000;
const START: MigrationObservation = {
  now: 0,
  spec: specWith({}),
  producers: FENCED.map((name) => ({ name, kind: 'Deployment', replicas: 2 })),
  stopped: [],
  updated: [],
  rolledOut: [],
  isNewTopologyReady: false,
  oldTopology: 'present',
};

/** Each step starts from the stored record alone, as after a restart. What was seen stays so until it is changed. */
function migration(first: Partial<MigrationObservation> = {}, stored: Partial<Migration> = {}) {
  let observed = { ...START, ...first };
  let record: Migration = { ...begin('2.18.0', '2.19.0', observed), ...stored };
  return (news: Partial<MigrationObservation> = {}) => {
    observed = { ...observed, ...news };
    const decision = advance(record, {
      ...observed,
      broker: needsBrokerPoll(record, observed) ? observed.broker : undefined,
    });
    record = JSON.parse(JSON.stringify(decision.next ?? null));
    return { ...decision, held: record?.fenced?.map(({ name }) => name) ?? [], polls: record?.cleanDrainPolls };
  };
}

test('it fences, drains, releases in order and cleans up', () => {
  const step = migration();
  expect(step({ stopped: ['scheduler'] })).toMatchObject({ reason: 'Fencing', held: FENCED });
  expect(step({ stopped: FENCED, broker: EMPTY })).toMatchObject({ reason: 'Draining', polls: 0 });
  expect([0, 14_999, 15_000, 29_999].map((now) => step({ now }).polls)).toEqual([1, 1, 2, 2]);
  expect(step({ now: 30_000 })).toMatchObject({ reason: 'CuttingOver', held: FENCED, holdsCore: true });
  expect(step({ isNewTopologyReady: true })).toMatchObject({ held: FENCED });
  expect(step({ isNewTopologyReady: false, updated: FENCED })).toMatchObject({ held: FENCED });
  expect(step({ isNewTopologyReady: true })).toMatchObject({ held: ['api-gateway'], holdsCore: true });
  expect(step({ now: 10 * TIMEOUT_MS })).toMatchObject({ reason: 'CuttingOver', holdsCore: true });
  expect(step({ rolledOut: ['scheduler'] })).toMatchObject({ held: ['api-gateway'], holdsCore: false });
  expect(step({ updated: ALL, rolledOut: [] })).toMatchObject({ held: ['api-gateway'], holdsCore: false });
  expect(step({ rolledOut: ALL })).toMatchObject({ reason: 'CleaningUp', held: [] });
  expect(step().reclaims).toBe('when-empty');
  expect(step({ oldTopology: 'going', broker: { error: 'gone' } }).reason).toBe('CleaningUp');
  expect(step({ oldTopology: 'gone' })).toMatchObject({ reason: 'MigrationCompleted', next: undefined });
});

test.each<Partial<MigrationObservation>>([
  { broker: { queued: 1, connections: 0 } },
  { broker: { error: 'no answer' } },
  { stopped: ['scheduler'] },
])('the count of empty polls starts again after %j', (news) => {
  const step = migration({ stopped: FENCED, broker: { queued: 0, connections: 3 } }, { phase: 'Draining' });
  expect([step(), step({ now: 15_000 }), step({ now: 30_000, ...news })].map(({ polls }) => polls)).toEqual([1, 2, 0]);
});

test.each(['Fencing', 'Draining'] as const)('%s times out for good, until it is forced', (phase) => {
  const step = migration({ broker: { queued: 1, connections: 0 } }, { phase });
  expect(step({ now: TIMEOUT_MS - 1 }).reason).toBe(phase);
  expect(step({ now: TIMEOUT_MS })).toMatchObject({ reason: 'DrainTimeout', held: [] });
  expect(step({ spec: specWith({ drainTimeout: '9h' }), broker: EMPTY }).reason).toBe('DrainTimeout');
  expect(step({ spec: FORCED })).toMatchObject({ reason: 'Fencing', held: FENCED });
  expect(step({ spec: START.spec, stopped: FENCED })).toMatchObject({
    reason: 'CuttingOver',
    next: { forceAuthorized: true },
  });
});

test('each phase has its own clock, of any duration that the schema allows', () => {
  const step = migration({ spec: specWith({ drainTimeout: '1m0.5m500ms' }), broker: { error: 'no answer' } });
  expect(step({ now: 90_000, stopped: FENCED }).reason).toBe('Draining');
  expect([180_499, 180_500].map((now) => step({ now }).reason)).toEqual(['Draining', 'DrainTimeout']);
});

test('a force that was there from the start, or names another version, does not count', () => {
  const step = migration({ spec: FORCED, stopped: FENCED });
  expect([step(), step()].map(({ reason }) => reason)).toEqual(['Draining', 'Draining']);
  expect(step({ spec: specWith({ forceCutoverForVersion: '2.18.0' }) }).reason).toBe('Draining');
  expect(step({ spec: FORCED }).reason).toBe('CuttingOver');
});

test.each<BrokerObservation | undefined>([
  { queued: 1, connections: 0 },
  { queued: 0, connections: 1 },
  { error: 'no answer' },
  undefined,
])('nothing is deleted after a poll that gives %j, unless that is forced', (broker) => {
  const step = migration({ broker }, { phase: 'CleaningUp', fenced: undefined });
  const outcomes = [step(), step({ now: TIMEOUT_MS }), step({ spec: FORCED })];
  expect(outcomes.map(({ reason, reclaims }) => [reason, reclaims])).toEqual([
    ['CleaningUp', undefined],
    ['CleanupBlocked', undefined],
    ['CleaningUp', 'by-force'],
  ]);
});

test.each([
  ['a count is missing', [{ name: 'core' }], [{ name: 'core', messages_ready: 0 }], 'did not report its length'],
  ['a queue is missing among the totals', [{ name: 'core' }], [], 'did not report its length'],
  ['the answer is no list', {}, {}, 'not a list'],
])('the broker does not count as empty when %s', async (_, listed, totals, message) => {
  const server = createServer(({ url }, response) =>
    response.end(JSON.stringify(url!.includes('?') ? totals : listed)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const admin = new BrokerAdmin({
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    username: 'a',
    password: 'b',
  });
  await expect(admin.queuedMessages('/').finally(() => server.close())).rejects.toThrow(message);
});
