import { FaultProxy } from '../../../support/network/fault-proxy';
import { CONFLICTS, type Disturbance, killAfter, STALE_READS, together } from '../../../support/faults/disturbances';
import { Saboteur } from '../../../support/faults/saboteur';
import { loopbackServer } from '../../../support/nebua';
import { Random } from '../../../support/random';

/** Sends the requests to a server that counts them, and gives its answers and the faults that took effect. */
async function meet(disturbance: Disturbance, ...methods: string[]) {
  let count = 0;
  const server = await loopbackServer((_, response) => response.end(String(++count)));
  const proxy = await FaultProxy.start(server);
  const saboteur = new Saboteur(proxy, { kill: async () => {}, restart: async () => {} } as any, new Random(1));
  proxy.fault = (request) => saboteur.decide(request);
  saboteur.begin(disturbance);
  const answers: unknown[] = [];
  for (const method of methods) {
    const response = await fetch(`${proxy.url}/thing`, { method }).catch(() => undefined);
    answers.push(response?.ok ? await response.text() : (response?.status ?? 'lost'));
  }
  await proxy.stop();
  server.close();
  return { answers, struck: [...saboteur.struck] };
}

test('a stale read counts only when an earlier answer was repeated', async () => {
  expect(await meet(STALE_READS, 'GET')).toEqual({ answers: ['1'], struck: [] });
  expect(await meet(STALE_READS, 'GET', 'GET')).toEqual({ answers: ['1', '1'], struck: ['stale reads'] });
});

test('one fault does not count for another', async () => {
  const both = together(killAfter(2), CONFLICTS);
  expect(await meet(both, 'POST')).toEqual({ answers: [409], struck: ['409'] });
  expect(await meet(both, 'POST', 'POST')).toEqual({ answers: [409, 'lost'], struck: ['409', 'a kill after write 2'] });
});
