import { judge } from '../../../src/core/health';

const at = (generation: number, kind: string, rest: object) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name: 'x', generation },
  ...rest,
});

describe('a resource at generation 2', () => {
  const condition = (type: string, status: string, observedGeneration?: number) => ({
    type,
    status,
    observedGeneration,
  });
  const stateOf = (status: object | undefined) =>
    judge(at(2, 'Platform', { status }), {
      type: 'condition',
      ready: 'Available',
      failed: 'Degraded',
      held: 'UpgradeHeld',
    }).state;

  test.each([
    ['no status', undefined, 'waiting'],
    ['available now', { conditions: [condition('Available', 'True', 2)] }, 'ready'],
    ['not yet available', { conditions: [condition('Available', 'False', 2)] }, 'waiting'],
    ['available before', { observedGeneration: 2, conditions: [condition('Available', 'True', 1)] }, 'waiting'],
    ['an old status', { observedGeneration: 1, conditions: [condition('Available', 'True')] }, 'waiting'],
    ['a kind that reports no generation', { conditions: [condition('Available', 'True')] }, 'ready'],
    ['degraded before', { conditions: [condition('Degraded', 'True', 1)] }, 'waiting'],
    ['degraded now', { observedGeneration: 1, conditions: [condition('Degraded', 'True', 2)] }, 'failed'],
    ['both', { conditions: [condition('Available', 'True', 2), condition('Degraded', 'True', 2)] }, 'failed'],
    ['held', { conditions: [condition('Available', 'True', 2), condition('UpgradeHeld', 'True', 2)] }, 'failed'],
    ['mended', { conditions: [condition('Available', 'True', 2), condition('Degraded', 'False', 2)] }, 'ready'],
  ])('with %s', (_title, status, state) => expect(stateOf(status)).toBe(state));
});

describe('a rollout', () => {
  const done = { observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2 };
  const quota = { type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message: 'exceeded quota' };
  const daemons = { desiredNumberScheduled: 3, updatedNumberScheduled: 3 };

  test.each([
    ['Deployment', {}, {}, undefined],
    ['Deployment', {}, { observedGeneration: 1 }, 'its controller has not reported on generation 2 yet'],
    ['Deployment', {}, { updatedReplicas: 1 }, '1 of 2 pods are up to date'],
    ['Deployment', {}, { replicas: 3 }, '1 of its old pods are still running'],
    ['Deployment', {}, { availableReplicas: undefined }, '0 of 2 pods are available'],
    [
      'Deployment',
      {},
      { updatedReplicas: 0, conditions: [quota] },
      'ReplicaFailure is True (FailedCreate): exceeded quota',
    ],
    ['StatefulSet', {}, { updatedReplicas: 1 }, '1 of 2 pods are up to date'],
    ['StatefulSet', { updateStrategy: { rollingUpdate: { partition: 1 } } }, { updatedReplicas: 1 }, undefined],
    ['StatefulSet', { updateStrategy: { type: 'OnDelete' } }, { updatedReplicas: 0 }, undefined],
    ['DaemonSet', {}, { ...daemons, numberAvailable: 2 }, '2 of 3 pods are available'],
    ['DaemonSet', {}, { ...daemons, numberAvailable: 3 }, undefined],
  ])('of a %s with %j and %j', (kind, spec, status, cause) => {
    const live = at(2, kind, { spec: { replicas: 2, ...spec }, status: { ...done, ...status } });
    expect(judge(live, { type: 'rollout' })).toEqual(cause ? { state: 'waiting', cause } : { state: 'ready' });
  });
});
