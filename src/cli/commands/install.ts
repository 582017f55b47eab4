import type { Command } from 'commander';
import { installAll } from '../../cluster/install/install';
import { installViaOlm } from '../../cluster/olm/lifecycle';
import { formatRows } from '../../cluster/rows';
import { UserError } from '../../core/errors';
import { connect } from '../cluster-options';
import { installablesOf, type TargetFlags, targetOf, timeoutOption, withTarget } from '../install-target';
import { olmTargetOf } from '../olm-options';
import { printReport } from '../report';

interface Flags extends TargetFlags {
  readonly wait: boolean;
  readonly timeout: number;
  readonly force?: boolean;
}

export function define(command: Command): void {
  withTarget(command)
    .description('install or upgrade an operator, or the upstream operators, and wait until it is ready')
    .option('--no-wait', 'return once everything is applied')
    .addOption(timeoutOption())
    .option('--force', 'continue even if another tool manages it, or a later version is installed')
    .action(async (name: string, flags: Flags) => {
      const target = olmTargetOf(name, flags, command) ?? (await targetOf(name, flags, command));
      const client = await connect(flags);
      const session = {
        client,
        wait: flags.wait,
        timeoutMs: flags.timeout,
        force: flags.force,
        progress: console.error,
      };
      const result =
        'request' in target
          ? await installViaOlm(session, target)
          : await installAll(session, await installablesOf(client, target));
      printReport(flags, result, ({ checks }) => formatRows(checks));
      if (result.failures.length > 0) throw new UserError(result.failures.join('\n'));
    });
}
