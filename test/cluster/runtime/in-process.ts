import { systemClock } from '../../../src/runtime/process/clock';
import { jsonLogger } from '../../../src/runtime/process/log';
import { Manager } from '../../../src/runtime/process/manager';
import { readConfiguration } from '../../../src/runtime/process/options';
import { defineReconciler } from '../../../src/runtime/reconciler';
import type { TestCluster } from '../../../src/testing/cluster';
import { eventually } from '../../../src/testing/eventually';
import { identity } from '../../support/widget/declaration';

/** Runs one controller inside the test, which can then hold up its passes and move its clock. */
export async function runInProcess(cluster: TestCluster, namespace: string, controller, clock = systemClock) {
  const lines: any[] = [];
  const log = jsonLogger('info', (line) => lines.push(JSON.parse(line)));
  const args = ['--health-probe-bind-address=127.0.0.1:0', `--watch-namespace=${namespace}`];
  const manager = new Manager(
    defineReconciler(identity, [controller]),
    readConfiguration(identity.settings, args, {}),
    {
      connection: cluster.access,
      clock,
      log,
    },
  );
  const stop = new AbortController();
  const running = manager.run(stop.signal);
  await eventually(() => lines.some(({ msg }) => msg === 'Starting workers'));
  const { address } = lines.find(({ msg }) => msg === 'Serving probes');
  return {
    health: () => fetch(`http://${address}/healthz`).then(async (answer) => `${answer.status} ${await answer.text()}`),
    stop: () => (stop.abort(), running),
  };
}
