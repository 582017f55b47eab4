import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Installable, operatorInstallable, upstreamInstallables } from '../cluster/install/installable';
import { kubernetesVersion } from '../cluster/lookup';
import type { InstallOptions } from '../definition/install/options';
import { UsageError } from '../core/errors';
import type { Site } from '../core/operator/site';
import { suggestion } from '../core/suggest';
import type { Operator } from '../definition/operator';
import { GATEWAY } from '../core/foreign-types';
import type { KubeClient } from '../kube/client';
import { CATALOG, UPSTREAM_NAMES } from '../upstream/catalog';
import { checkUpstreamOptions, type UpstreamOptions, withGatewayApi } from '../upstream/options';
import { type ClusterOptions, withClusterOptions } from './cluster-options';
import { checkGiven, installOptionsFrom, optionsInFile, withInstallOptions } from './install-options';
import { type OlmFlags, withOlmOptions } from './olm-options';
import { loadOperator } from './operators';
import { outputOption, type ReportFlags } from './report';
import { repeatable } from './setting-options';
import { registryFrom } from './site-options';

/** What `install`, `verify` and `uninstall` have in common. */

const UPSTREAM = 'upstream';
/** Of the flags that describe an install, those that apply to the upstream operators. */
const UPSTREAM_FLAGS = ['--options', '--openshift', '--image-pull-secret'];
const SECONDS: Readonly<Record<string, number>> = { '': 1, s: 1, m: 60, h: 3600 };

export interface TargetFlags extends OlmFlags, ClusterOptions, ReportFlags {
  readonly skip?: string[];
  readonly registry?: string[];
}

export type Target = { readonly site: Site } & (
  { readonly operator: Operator; readonly options: InstallOptions } | { readonly upstream: UpstreamOptions }
);

export function withTarget(command: Command): Command {
  return withClusterOptions(withOlmOptions(withInstallOptions(command)))
    .argument('<operator>', `an operator's name, or "${UPSTREAM}" for the five that a Platform may need`)
    .option('--skip <name>', `${UPSTREAM}: leave this one out, such as cert-manager; may be repeated`, repeatable)
    .option(
      '--registry <[host=]mirror>',
      "pull every image, or that host's, from this mirror; may be repeated",
      repeatable,
    )
    .addOption(outputOption());
}

/** Its value is in milliseconds. */
export function timeoutOption(): Option {
  return new Option('--timeout <duration>', 'the limit of each wait, such as 90s or 10m')
    .default(5 * 60_000, '5m')
    .argParser((text) => {
      const [, count, unit = ''] = /^(\d+)([smh]?)$/.exec(text) ?? [];
      if (!count) throw new InvalidArgumentError('It must be a whole number of seconds, or end in s, m or h.');
      return Number(count) * SECONDS[unit]! * 1000;
    });
}

export async function targetOf(name: string, flags: TargetFlags, command: Command): Promise<Target> {
  if (name === UPSTREAM) {
    const site = { registry: registryFrom(flags.registry, flags.imagePullSecret), openshift: flags.openshift };
    return { site, upstream: upstreamOptionsFrom(flags, command) };
  }
  if (flags.skip) throw new UsageError(`--skip is only for "${UPSTREAM}"`);
  const operator = loadOperator(name);
  return {
    site: { registry: registryFrom(flags.registry) },
    operator,
    options: await installOptionsFrom(operator, flags),
  };
}

export async function installablesOf(client: KubeClient, target: Target): Promise<Installable[]> {
  // This always runs first, so that an unreachable cluster is reported immediately.
  const version = await kubernetesVersion(client);
  if ('operator' in target) return [await operatorInstallable(target.operator, target.options, target.site)];
  const options = (await client.typeOf(GATEWAY)) ? withGatewayApi(target.upstream) : target.upstream;
  const { installables, warnings } = await upstreamInstallables(options, version, target.site);
  for (const warning of warnings) console.error(`warning: ${warning}`);
  return installables;
}

function upstreamOptionsFrom(flags: TargetFlags, command: Command): UpstreamOptions {
  const misplaced = withInstallOptions(command.createCommand()).options.find(
    (option) => flags[option.attributeName()] !== undefined && !UPSTREAM_FLAGS.includes(option.long!),
  );
  if (misplaced) throw new UsageError(`${misplaced.long} is not for "${UPSTREAM}"; pins and patches go in --options`);

  const given: UpstreamOptions = optionsInFile(flags);
  checkGiven(flags, () => checkUpstreamOptions(given));
  const skipped = (flags.skip ?? []).map((id) => {
    const name = UPSTREAM_NAMES.find((each) => each === id || CATALOG[each].id === id);
    if (name) return [name, 'preinstalled'] as const;
    const ids = Object.values(CATALOG).map((entry) => entry.id);
    throw new UsageError(`unknown upstream operator "${id}"; ${suggestion(id, ids)}`);
  });
  return { ...given, ...Object.fromEntries(skipped) };
}
