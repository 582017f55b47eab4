import { assessComponents } from '../../../../../../src/operators/ilm/platform/status/availability';
import { unmetConditions } from '../../../../../../src/operators/ilm/platform/status/required-conditions';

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
