import { mayBeMigrating, stuckPodOf } from '../../../../../../src/operators/ilm/platform/controller/stuck-pods';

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
