import { rolloutOf } from '../../../../../src/operators/ilm/shared/rollout';
import { assessRollout, transitionReason } from '../../../../../src/operators/ilm/standalone/status';

describe('the phase', () => {
  const current = { observedGeneration: 2, replicas: 2, updatedReplicas: 2 };
  const quota = [{ type: 'ReplicaFailure', status: 'True', message: 'exceeded quota' }];
  test.each([
    ['Deploying', 2, {}],
    ['Failed', 2, { ...current, conditions: quota }],
    ['Updating', 2, { ...current, readyReplicas: 1, conditions: quota }],
    ['Updating', 1, { ...current, readyReplicas: 2 }],
    ['Updating', 2, { ...current, readyReplicas: 2, observedGeneration: 1 }],
    ['Updating', 2, { ...current, readyReplicas: 2, replicas: 3 }],
    ['Running', 2, { ...current, readyReplicas: 2 }],
    ['ScaledDown', 0, {}],
  ])('is %s with %i wanted and %j', (phase, replicas, status) => {
    const deployment: any = { metadata: { generation: 2 }, spec: { replicas }, status };
    expect(assessRollout(rolloutOf(deployment), false).phase).toBe(phase);
  });

  test.each([
    [undefined, 'Running', 'Deployed'],
    ['Failed', 'Running', 'Recovered'],
    ['Running', 'Updating', 'Updated'],
    ['Running', 'Running', undefined],
  ] as const)('going from %s to %s is announced as %s', (from, to, reason) => {
    expect(transitionReason(from, to)).toBe(reason);
  });
});
