import { setFlagsFromString } from 'node:v8';
import { messageOf, UsageError, UserError } from '../../core/errors';
import { inClusterConnection, type Connection } from '../../kube/connection';
import { systemClock } from './clock';
import { jsonLogger, type Logger, type LogLevel } from './log';
import { Manager } from './manager';
import { readConfiguration } from './options';
import type { Reconciler } from '../reconciler';

const stderrLogger = (level: LogLevel): Logger => jsonLogger(level, (line) => process.stderr.write(line));

/** Runs the reconciler in this process until SIGTERM or SIGINT. */
export async function runUntilSignalled(
  reconciler: Reconciler,
  args: readonly string[],
  connect: () => Connection | Promise<Connection>,
): Promise<void> {
  // An operator waits on the network, so a small heap is worth more to it than rare garbage collections.
  setFlagsFromString('--optimize-for-size');
  setFlagsFromString('--semi-space-growth-factor=1');
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => stop.abort());
  const configuration = readConfiguration(reconciler.identity.settings, args, process.env);
  const log = stderrLogger(configuration.options.logLevel as LogLevel);
  for (const flag of configuration.ignoredFlags) log.warn(`The flag --${flag} has no effect`);

  const manager = new Manager(reconciler, configuration, { connection: await connect(), clock: systemClock, log });
  log.info('Starting', { operator: reconciler.identity.name });
  await manager.run(stop.signal);
  log.info('Stopped');
}

/** The whole life of an operator's process in a pod. A bundle's entry point calls this. */
export function runProcess(reconciler: Reconciler): void {
  runUntilSignalled(reconciler, process.argv.slice(2), () => inClusterConnection(process.env)).then(
    // A pass that outlasted the shutdown must not keep the process alive.
    () => process.exit(0),
    (error: unknown) => {
      stderrLogger('error').error(
        messageOf(error),
        error instanceof UserError ? {} : { stack: (error as Error).stack },
      );
      process.exit(error instanceof UsageError ? 2 : 1);
    },
  );
}
