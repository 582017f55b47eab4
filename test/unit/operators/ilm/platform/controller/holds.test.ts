import { SECRET } from '../../../../../../src/core/builtin-types';
import { ApiError, isTransient } from '../../../../../../src/kube/errors';
import { assessComponents } from '../../../../../../src/operators/ilm/platform/status/availability';
import { unmetConditions } from '../../../../../../src/operators/ilm/platform/status/required-conditions';
import { failureOf } from '../../../../../../src/operators/ilm/platform/status/failures';
import { isHold } from '../../../../../../src/operators/ilm/platform/status/holds';
import { mayBeMigrating, stuckPodOf } from '../../../../../../src/operators/ilm/platform/controller/stuck-pods';
import { readingOnce } from '../../../../../../src/operators/ilm/platform/live';
import { ApplyError } from '../../../../../../src/runtime/pass/errors';

const conditionOf = (text): any => {
  const [type, status, reason] = text.split(' ');
  return { type, status, reason };
};

test.each([
  ['DatabaseReady False CloudNativePGNotInstalled', false, false],
  ['MessagingReady False MessagingFailed', false, false],
  ['MessagingReady False PartlyReady', false, true],
  ['KeycloakReady False RealmImportFailed', false, false],
  ['EdgeReady False WaitingForEdge', false, false],
  ['EdgeReady False WaitingForAcme', true, true],
  ['AdminCertReady False WaitingForCertificate', false, false],
  ['OIDCConfigured False OIDCConfigFailed', false, false],
  ['AdminUserReady False WaitingForPassword', false, false],
  ['RegisteredInCore False WaitingForCore', false, true],
  ['BackupReady False BackupFailed', true, true],
  ['ServiceMonitorsReady False PrometheusOperatorNotInstalled', true, true],
])('with %s a Platform becomes available: %s, and stays so: %s', (text, becomes, stays) => {
  const unmet = unmetConditions({ conditions: [conditionOf(text)] });
  expect([false, true].map((was) => assessComponents([], was, unmet)[0]!.status)).toEqual([becomes, stays]);
});

test.each([
  ['DatabaseUpgradeBlocked True MajorUpgradeNeedsAck', true],
  ['MessagingMigration False DrainTimeout', true],
  ['UpgradeWaiting True BackupFailed', true],
  ['MessagingMigration True Draining', false],
  ['MessagingMigration False CleanupBlocked', false],
  ['UpgradeWaiting True WaitingForBackup', false],
  ['UpgradeWaiting True VolumeSnapshotsNotInstalled', false],
  ['BackupReady False BackupFailed', false],
])('%s holds an upgrade: %s', (text, expected) => {
  expect(isHold(conditionOf(text))).toBe(expected);
});

test.each([
  [['old ready', 'typo down'], 'core-1'],
  [['typo down', 'old down'], 'core-0'],
  [['new ready', 'typo down'], 'core-1'],
  [['old ready', 'old ready'], undefined],
  [['old down', 'new down'], undefined],
  [['old down', 'old stopping'], undefined],
  [['old foreign'], undefined],
])('of the pods %j, the one that holds up its StatefulSet is %s', (states, expected) => {
  const pods: any[] = states.map((text, ordinal) => {
    const [revision, state] = text.split(' ');
    return {
      metadata: {
        name: `core-${ordinal}`,
        labels: { 'controller-revision-hash': revision },
        ownerReferences: [{ controller: true, uid: state === 'foreign' ? 'other' : 'set' }],
        deletionTimestamp: state === 'stopping' ? 'now' : undefined,
      },
      status: { conditions: [{ type: 'Ready', status: state === 'ready' ? 'True' : 'False' }] },
    };
  });
  const set: any = { metadata: { uid: 'set' }, status: { updateRevision: 'new' } };
  expect(stuckPodOf(set, pods.reverse())?.metadata.name).toBe(expected);
});

test.each([
  [{ started: false, state: { running: {} } }, true],
  [{ started: true, state: { running: {} } }, false],
  [{ started: false, state: { waiting: { reason: 'CrashLoopBackOff' } } }, false],
  [{ name: 'auth-opa', started: true }, true],
])('a core container with %j may be migrating: %s', (container, expected) => {
  expect(mayBeMigrating({ status: { containerStatuses: [{ name: 'core', ...container }] } } as any)).toBe(expected);
});

test('one observation sees one version of a Secret, although it changes meanwhile', async () => {
  let version = 0;
  const view = readingOnce({ read: async () => ++version } as any);
  expect([await view.read(SECRET, 'key'), await view.read(SECRET, 'key'), await view.read(SECRET, 'other')]).toEqual([
    1, 1, 2,
  ]);
});

describe("a webhook's refusal", () => {
  const denial = (words, code = 403) =>
    new ApiError(code, { message: `admission webhook "policy.example" denied the request: ${words}` });
  const said = (kind, body, words) => {
    const object = { apiVersion: 'v1', kind, metadata: { name: 'x' }, ...body };
    const { message } = failureOf(new ApplyError(object, denial(words)), 'ApplyError')!;
    return message.replace(`${kind} x was refused: admission webhook "policy.example" denied the request: `, '');
  };

  test('is given in its own words, whatever its HTTP status', () => {
    expect(said('Cluster', {}, "can't shrink storage from 10Gi to 5Gi")).toBe("can't shrink storage from 10Gi to 5Gi");
    expect(isTransient(denial('no', 500))).toBe(false);
  });

  const text = 'User=app;Key="hunter"2-and-more"';
  test.each([
    ['Secret', { stringData: { text } }, `weak: ${JSON.stringify('hunter"2-and-more')}`, 'weak: ***\\***'],
    ['Secret', { stringData: { text } }, `found ${btoa(text)}, no team label`, 'found ***, no team label'],
    ['Secret', { data: { pin: btoa('4711') } }, 'pin 4711 is short', 'pin *** is short'],
    ['Import', { spec: { users: [{ credentials: [{ value: 'hunter22' }] }] } }, 'has hunter22', 'has ***'],
    ['Import', { spec: { clients: [{ secret: 'hunter22' }] } }, 'has hunter22', 'has ***'],
    ['Pod', { spec: { env: [{ name: 'DB_PASSWORD', value: 'hunter22' }] } }, 'DB_PASSWORD=hunter22', 'DB_PASSWORD=***'],
    ['Pod', { spec: { volumes: [{ secret: { secretName: 'db-login' } }] } }, 'not db-login', 'not db-login'],
  ])('of a %s with %j keeps no secret', (kind, body, words, expected) => {
    expect(said(kind, body, words)).toBe(expected);
  });
});
