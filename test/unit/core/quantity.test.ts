import { claimsOf } from '../../../src/operators/shared/jwt';
import { amountOf, isQuantity } from '../../../src/core/quantity';
import { durationMs } from '../../../src/core/time';

test.each([
  ['10Gi', 10 * 2 ** 30],
  ['1.5Ki', 1536],
  ['500M', 5e8],
  ['2k', 2000],
  ['1E', 1e18],
  ['1E3', 1000],
  ['+7', 7],
  // The API server stores 1.1Gi like this.
  ['1181116006400m', 1181116006.4],
])('the quantity %s is %d', (text, expected) => {
  expect(isQuantity(text)).toBe(true);
  expect(amountOf(text)).toBeCloseTo(expected);
});

test.each(['', '10GB', '10 Gi', '1K', '-1', 'Gi'])('%j is no quantity', (text) => {
  expect([isQuantity(text), amountOf(text)]).toEqual([false, NaN]);
});

test.each([
  ['30d', 2_592_000_000],
  ['1h30m', 5_400_000],
  ['1.5s', 1500],
  ['1m250ms', 60_250],
])('the duration %s is %d ms', (text, expected) => {
  expect(durationMs(text)).toBe(expected);
});

test('a token that cannot be read claims nothing', () => {
  const tokenOf = (payload) => `x.${Buffer.from(payload).toString('base64url')}.y`;
  expect(claimsOf(tokenOf('{ "sub": "a" }'))).toEqual({ sub: 'a' });
  expect(['opaque', tokenOf('null'), tokenOf('{')].map(claimsOf)).toEqual([{}, {}, {}]);
});
