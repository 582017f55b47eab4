import { Throttle } from '../../../src/kube/throttle';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** A throttle after so many refusals, with ten requests that want to start. */
function crowded(refusals: number, signal?: AbortSignal) {
  const throttle = new Throttle();
  jest.advanceTimersByTime(10_000);
  for (let count = 0; count < refusals; count++) throttle.refused();
  const started: number[] = [];
  for (let index = 0; index < 10; index++) void throttle.turn(signal).then(() => started.push(index));
  return { throttle, started };
}

test('a few refusals delay nothing', async () => {
  const { started } = crowded(4);
  await jest.advanceTimersByTimeAsync(0);
  expect(started).toHaveLength(10);
});

test('after many, requests start a second apart and in order, until a few succeed', async () => {
  const { throttle, started } = crowded(1000);
  await jest.advanceTimersByTimeAsync(2500);
  expect(started).toEqual([0, 1, 2]);
  for (let count = 0; count < 7; count++) throttle.accepted();
  await jest.advanceTimersByTimeAsync(0);
  expect(started).toHaveLength(10);
});

test('a shutdown does not wait for its turn', async () => {
  const stop = new AbortController();
  const { started } = crowded(1000, stop.signal);
  stop.abort();
  await jest.advanceTimersByTimeAsync(0);
  expect(started).toHaveLength(10);
});
