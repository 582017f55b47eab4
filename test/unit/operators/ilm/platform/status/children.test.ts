import * as types from '../../../../../../src/core/foreign-types';
import { awaitChildren, firstObstacle } from '../../../../../../src/operators/ilm/platform/status/children';
import { verdictOf } from '../../../../../../src/operators/ilm/platform/readiness';
import { live, says } from '../fixtures';

const pods = (message) => says('ClusterAvailable True', ['AllReplicasReady False NotAllPodsReady', { message }]);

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
