import { backoffMs, elapsedBackoffMs, jitteredBackoffMs } from '../../../src/core/backoff';

const backoff = { firstMs: 100, longestMs: 500 };

test('the delay doubles up to its limit', () => {
  expect([1, 2, 3, 4, 5000].map((failures) => backoffMs(backoff, failures))).toEqual([100, 200, 400, 500, 500]);
});

test('a first delay of zero stays zero after any number of failures', () => {
  expect(backoffMs({ firstMs: 0, longestMs: 500 }, 5000)).toBe(0);
});

test('jitter takes off at most a quarter', () => {
  expect([0, 1].map((random) => jitteredBackoffMs(backoff, 3, random))).toEqual([400, 300]);
});

test('a delay by elapsed time stays within its limits', () => {
  expect([0, 800, 9000].map((elapsed) => elapsedBackoffMs(backoff, elapsed, 1 / 4))).toEqual([100, 200, 500]);
});
