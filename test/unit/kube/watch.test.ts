import { Readable } from 'node:stream';
import { CONFIG_MAP } from '../../../src/core/builtin-types';
import { watch } from '../../../src/kube/watch';

async function eventsIn(chunks: Iterable<string | Buffer>) {
  const client: any = { stream: async () => Readable.from(chunks, { objectMode: false }) };
  const events: unknown[] = [];
  await watch(client, CONFIG_MAP, { resourceVersion: '1', timeoutSeconds: 1 }, (event) => events.push(event));
  return events;
}

test('joins events that are cut anywhere, also inside a character', async () => {
  const events = ['ü', '日本'].map((name) => ({ type: 'ADDED', object: { metadata: { name } } }));
  const bytes = Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  expect(await eventsIn([...bytes].map((byte) => Buffer.of(byte)))).toEqual(events);
});

test('gives up on an event that does not end', async () => {
  function* endless() {
    for (const chunk = 'x'.repeat(2 ** 20); ;) yield chunk;
  }
  await expect(eventsIn(endless())).rejects.toThrow('an event is larger than 32 MiB');
});

test("does not quote a garbled event, which may hold a Secret's data", async () => {
  await expect(eventsIn(['{"password": hunter2}\n'])).rejects.toMatchObject({ message: 'an event is not JSON' });
});
