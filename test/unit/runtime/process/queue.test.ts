import { setImmediate as settle } from 'node:timers/promises';
import { after, done, retry, stalled, type Outcome } from '../../../../src/runtime/pass/outcome';
import { WorkQueue } from '../../../../src/runtime/process/queue';

/** A queue whose passes end, and whose timers fire, only when the test says so. */
function rig(concurrency = 2) {
  const begun: string[] = [];
  const running = new Map<string, (outcome: Outcome) => void>();
  const timers = new Set<{ ms: number; callback: () => void }>();
  const schedule = (ms, callback) => {
    const timer = { ms, callback };
    timers.add(timer);
    return () => void timers.delete(timer);
  };
  const work = (key) =>
    new Promise<Outcome>((resolve) => {
      begun.push(key);
      running.set(key, resolve);
    });
  const queue = new WorkQueue({ concurrency, work, clock: { now: () => new Date(0), schedule } });
  queue.start();
  return {
    queue,
    begun,
    delays: () => [...timers].map(({ ms }) => ms),
    add: (...keys: string[]) => settle(keys.forEach((key) => queue.add(key))),
    finish: (key: string, outcome = done) => settle(running.get(key)!(outcome)),
    fire: () => settle([...timers].forEach(({ callback }) => callback())),
  };
}

test('collapses equal keys, and runs others side by side up to the limit', async () => {
  const { add, finish, begun } = rig();
  await add('a', 'a', 'b', 'c', 'c');
  expect(begun).toEqual(['a', 'b']);
  await finish('a');
  await finish('c');
  expect(begun).toEqual(['a', 'b', 'c']);
});

test('runs a key that came during its own pass once more, afterwards', async () => {
  const { add, finish, begun } = rig();
  await add('a');
  await add('a', 'a');
  expect(begun).toEqual(['a']);
  await finish('a');
  await finish('a');
  expect(begun).toEqual(['a', 'a']);
});

test('backs off per key up to five minutes, and starts afresh after a success', async () => {
  const { add, finish, fire, delays } = rig();
  await add('a');
  for (let failure = 0; failure < 14; failure++) {
    await finish('a', retry('no'));
    const full = Math.min(250 * 2 ** failure, 300_000);
    expect(delays()[0]).toBeGreaterThanOrEqual(full * 0.75);
    expect(delays()[0]).toBeLessThanOrEqual(full);
    await fire();
  }
  await finish('a');
  await add('a', 'b');
  await finish('a', retry('no'));
  await finish('b', retry('no'));
  expect(delays().map((ms) => ms <= 250)).toEqual([true, true]);
});

test('keeps only the timer of the latest pass, and none for a stalled one', async () => {
  const { add, finish, delays } = rig();
  await add('a');
  await finish('a', after(5000));
  expect(delays()).toEqual([5000]);
  await add('a');
  await finish('a', stalled('bad'));
  expect(delays()).toEqual([]);
});

test('lets the passes under way end when it stops, and begins no others', async () => {
  const { queue, add, finish, begun, delays } = rig(1);
  await add('a', 'b');
  const stopped = jest.fn();
  void queue.stop().then(stopped);
  await add('c');
  expect(stopped).not.toHaveBeenCalled();
  await finish('a', retry('no'));
  expect(stopped).toHaveBeenCalled();
  expect([begun, delays()]).toEqual([['a'], []]);
});
