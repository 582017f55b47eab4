import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { type Removal, uninstallAll } from '../../cluster/install/uninstall';
import { uninstallViaOlm } from '../../cluster/olm/lifecycle';
import { connect } from '../cluster-options';
import { installablesOf, type TargetFlags, targetOf, timeoutOption, withTarget } from '../install-target';
import { olmTargetOf } from '../olm-options';
import { printReport } from '../report';

interface Flags extends TargetFlags {
  readonly purge?: boolean;
  readonly yes?: boolean;
  readonly timeout: number;
  readonly force?: boolean;
}

export function define(command: Command): void {
  withTarget(command)
    .description('remove an operator, or the upstream operators; CRDs, resources and namespaces stay')
    .option('--purge', 'also delete its resources, what they retained, and its CRDs, after asking')
    .option('-y, --yes', 'do not ask')
    .addOption(timeoutOption())
    .option('--force', 'continue even if another tool manages it, or a resource still needs it')
    .action(async (name: string, flags: Flags) => {
      const target = olmTargetOf(name, flags, command) ?? (await targetOf(name, flags, command));
      const client = await connect(flags);
      const confirmPurge = flags.purge ? (losses: readonly string[]) => confirm(losses, flags) : undefined;
      const session = { client, timeoutMs: flags.timeout, force: flags.force, progress: console.error, confirmPurge };
      const operators =
        'request' in target
          ? [await uninstallViaOlm(session, target)]
          : await uninstallAll(session, await installablesOf(client, target));
      printReport(flags, { operators }, () => operators.map(describe).join('\n'));
      if (operators.some(({ result }) => result === 'kept')) process.exitCode = 1;
    });
}

function describe({ name, result, cause }: Removal): string {
  return cause ? `${name}: ${result}, since ${cause}` : `${name}: ${result}`;
}

async function confirm(losses: readonly string[], { yes }: Flags): Promise<boolean> {
  console.error(
    'This permanently deletes the following, and all that their finalizers remove in the cluster or outside it:',
  );
  for (const loss of losses) console.error(`  ${loss}`);
  if (yes) return true;
  process.stderr.write('Type "yes" to continue (or give --yes): ');
  const lines = createInterface({ input: process.stdin });
  const answer = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return !answer.done && /^y(es)?$/i.test(answer.value.trim());
}
