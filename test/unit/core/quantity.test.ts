import { amountOf, isQuantity } from '../../../src/core/quantity';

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
