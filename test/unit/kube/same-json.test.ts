import { isSameJson } from '../../../src/kube/same-json';

test.each([
  [{ a: 1, b: [null] }, { b: [null], a: 1 }, true],
  [{ a: 1 }, { a: '1' }, false],
  [{ a: undefined }, { b: undefined }, false],
  [[1], [1, 2], false],
  [[], {}, false],
  [null, {}, false],
])('%j and %j: %s', (a, b, same) => {
  expect([isSameJson(a, b), isSameJson(b, a)]).toEqual([same, same]);
});

test('compares any nesting that the API server stores', () => {
  const nested = (leaf: number) => JSON.parse(`${'['.repeat(10_000)}${leaf}${']'.repeat(10_000)}`);
  expect([isSameJson(nested(1), nested(1)), isSameJson(nested(1), nested(2))]).toEqual([true, false]);
});
