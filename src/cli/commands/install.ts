import type { Command } from 'commander';
import { earlierOperatorInstall, earlierUpstreamInstall } from '../../cluster/install/earlier-options';
import { installAll, type InstallSession } from '../../cluster/install/install';
import { installViaOlm } from '../../cluster/olm/lifecycle';
import { formatRows } from '../../cluster/rows';
import { UserError } from '../../core/errors';
import { connect } from '../cluster-options';
import { installablesOf, type TargetFlags, targetOf, timeoutOption, withTarget } from '../install-target';
import type { FindEarlier } from '../kept-options';
import { olmTargetOf } from '../olm-options';
import { printReport } from '../report';

interface Flags extends TargetFlags {
  readonly wait: boolean;
  readonly timeout: number;
  readonly force?: boolean;
  readonly resetOptions?: boolean;
}

export function define(command: Command): void {
  withTarget(command)
    .description('install or upgrade an operator, or the upstream operators, and wait until it is ready')
    .option('--no-wait', 'return once everything is applied')
    .addOption(timeoutOption())
    .option('--force', 'continue even if another tool manages it, or a later version is installed')
    .option('--reset-options', 'use only the options given now, and none from the last install')
    .action(async (name: string, flags: Flags) => {
      let opened: Promise<InstallSession> | undefined;
      const open = (): Promise<InstallSession> => (opened ??= openSession(flags));
      const findEarlier: FindEarlier = async (given, operator) =>
        operator ? earlierOperatorInstall(await open(), operator, given) : earlierUpstreamInstall(await open());
      const target =
        olmTargetOf(name, flags, command) ??
        (await targetOf(name, flags, command, flags.resetOptions ? undefined : findEarlier));
      const session = await open();
      const result =
        'request' in target
          ? await installViaOlm(session, target)
          : await installAll(session, await installablesOf(session.client, target));
      printReport(flags, result, ({ checks }) => formatRows(checks));
      if (result.failures.length > 0) throw new UserError(result.failures.join('\n'));
    });
}

async function openSession(flags: Flags): Promise<InstallSession> {
  const { wait, timeout: timeoutMs, force } = flags;
  return { client: await connect(flags), wait, timeoutMs, force, progress: console.error };
}
