import type { Command } from 'commander';
import type { Settings } from '../../core/operator/settings';
import { kubeconfigConnection } from '../../kube/kubeconfig';
import { RUNTIME_OPTIONS } from '../../runtime/process/options';
import { runUntilSignalled } from '../../runtime/process/process';
import { withClusterOptions, type ClusterOptions } from '../cluster-options';
import { loadReconciler, operatorNames } from '../operators';

export function define(command: Command): void {
  withClusterOptions(command)
    .description("run an operator's reconciler on this machine, until it is interrupted")
    .argument('<operator>')
    .argument('[flags...]', "the reconciler's flags, as listed below")
    .allowUnknownOption()
    .addHelpText('after', () => {
      const own = operatorNames().map((name) =>
        describe(`Settings of ${name}`, loadReconciler(name).identity.settings),
      );
      return [describe('Flags of every reconciler', RUNTIME_OPTIONS), ...own].join('');
    })
    .action(async (name: string, flags: string[], options: ClusterOptions) => {
      // Nothing probes a process outside a pod, and a fixed port would keep a second one from starting.
      process.env[RUNTIME_OPTIONS.probeAddress.env] ??= '0';
      await runUntilSignalled(loadReconciler(name), flags, () => kubeconfigConnection(options));
      process.exit(0);
    });
}

function describe(title: string, settings: Settings): string {
  const lines = Object.values(settings).map(
    ({ flag, env, description }) => `  ${flag ? `--${flag}, ` : ''}${env}\n      ${description}\n`,
  );
  return lines.length > 0 ? `\n${title}:\n${lines.join('')}` : '';
}
