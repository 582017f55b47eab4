import { nextAttemptAt } from '../../../../../../src/operators/ilm/platform/controller/realm-import';

test('a failed import is tried again at once for a changed realm, and otherwise ever later, within bounds', () => {
  const created = Date.parse('2026-01-01T00:00:00Z');
  const pause = (generation, seconds) => {
    const failed: any = { metadata: { generation, creationTimestamp: '2026-01-01T00:00:00Z' } };
    return Math.max(nextAttemptAt(failed, created - seconds * 1000) - created, 0) / 1000;
  };
  expect([pause(2, 600), pause(1, -5), pause(1, 600), pause(1, 86_400)]).toEqual([0, 20, 300, 900]);
});
