import { ApiError } from '../../../../../../src/kube/errors';
import { reconcilePart } from '../../../../../../src/operators/ilm/platform/controller/parts';

test('a webhook that does not answer is waited for, while any other transient failure ends the pass', async () => {
  const part = { condition: 'EdgeReady', ready: { reason: 'Reconciled', message: '' } } as const;
  const meet = (message) => reconcilePart(part, true, () => Promise.reject(new ApiError(500, { message })));
  expect(await meet('Internal error occurred: failed calling webhook "webhook.cert-manager.io"')).toMatchObject({
    type: 'EdgeReady',
    condition: { status: false, reason: 'WaitingForWebhook' },
    requeueMs: 3000,
  });
  await expect(meet('etcdserver: request timed out')).rejects.toThrow('timed out');
});
