import { durationMs } from '../../../src/core/time';

test.each([
  ['30d', 2_592_000_000],
  ['1h30m', 5_400_000],
  ['1.5s', 1500],
  ['1m250ms', 60_250],
])('the duration %s is %d ms', (text, expected) => {
  expect(durationMs(text)).toBe(expected);
});
