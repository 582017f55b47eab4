import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { programAt } from '../../../bench/contenders';
import { eventually } from '../../../src/testing/eventually';
import { scratch } from '../../support/scratch';

const plane: any = { access: {}, kubectl() {}, tokenFor() {}, writeKubeconfig: () => '/nonexistent' };

async function started(script: string) {
  const path = join(scratch({ peer: `#!/bin/sh\n${script}\n` }), 'peer');
  chmodSync(path, 0o755);
  const peer = await programAt(path)(plane);
  await peer.start();
  return peer;
}

test("the benchmark tells a peer that runs from one that has died, and shows the dead one's log", async () => {
  const [alive, dead] = await Promise.all([started('exec sleep 600'), started('echo out of luck; exit 2')]);
  await eventually(() => expect(dead.confirmRunning()).rejects.toThrow(/is not running:\nout of luck/));
  await expect(alive.confirmRunning()).resolves.toBeUndefined();
  await alive.stop();
});
