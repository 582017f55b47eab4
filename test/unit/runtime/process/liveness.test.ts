import { Liveness } from '../../../../src/runtime/process/liveness';

/** Whether a cache counts as stuck after stretches of minutes, in each of which the server gave these answers. */
function isStuckAfter(stretches: [minutes: number, codes: (number | undefined)[], isOutOfSync?: boolean][]) {
  let now = 0;
  const cache = {};
  const liveness = new Liveness({ now: () => new Date(now) }, 45);
  for (const [minutes, codes, isOutOfSync = true] of stretches) {
    for (let minute = 0; minute < minutes; minute++) {
      liveness.noteCache(cache, isOutOfSync);
      for (const code of codes) liveness.noteResponse(code);
      now += 60_000;
    }
  }
  return liveness.isStuck(cache);
}

test('a cache is stuck after ten minutes out of sync, while other requests succeed', () => {
  expect(isStuckAfter([[9, [200, 404]]])).toBe(false);
  expect(isStuckAfter([[11, [200, 404]]])).toBe(true);
});

test.each([[[undefined]], [[503]], [[404]], [[200, 429]]])('answers of %j never call for a restart', (codes) => {
  expect(isStuckAfter([[60, codes]])).toBe(false);
});

test('the ten minutes start again when the server returns, or the cache syncs', () => {
  expect(
    isStuckAfter([
      [1, [200]],
      [60, [undefined]],
      [5, [200]],
    ]),
  ).toBe(false);
  expect(
    isStuckAfter([
      [60, [200]],
      [1, [200], false],
      [5, [200]],
    ]),
  ).toBe(false);
});
