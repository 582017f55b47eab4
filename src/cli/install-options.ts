import { type Command, Option, type OptionValues } from 'commander';
import { sha256Of } from '../core/digest';
import { messageOf, UsageError, UserError } from '../core/errors';
import { isJsonObject, type JsonObject, mergePatch } from '../core/json';
import { bundleFileName } from '../definition/install/bundle';
import { checkOptions } from '../definition/install/check-options';
import type { InstallOptions } from '../definition/install/options';
import type { Operator } from '../definition/operator';
import { download } from '../upstream/download';
import { readSource } from '../yaml/files';
import { parseDocuments } from '../yaml/parse';
import { loadOperators } from './operators';
import { repeatable, settingOptions, settingsFrom } from './setting-options';

/** The flags that `withInstallOptions` adds, as commander gives them. Each operator's settings come beside these. */
export interface InstallFlags extends OptionValues {
  readonly options?: string;
  readonly namespace?: string;
  readonly watchNamespace?: string;
  readonly skipCrds?: boolean;
  readonly skipNamespace?: boolean;
  readonly image?: string;
  readonly nodeImage?: string;
  readonly imagePullSecret?: string[];
  readonly replicas?: string;
  readonly openshift?: boolean;
  readonly serviceMonitor?: boolean;
  readonly prometheusRule?: boolean;
  readonly grafanaDashboard?: boolean;
  readonly podDisruptionBudget?: boolean;
  readonly bundleUrl?: string;
  readonly bundleRepo?: string;
  readonly bundleVersion?: string;
  readonly bundleSha256?: string;
}

/** Adds the flags of every command that describes an operator's install. */
export function withInstallOptions(command: Command): Command {
  command
    .option('-n, --namespace <name>', "where the operator runs (default: the operator's own choice)")
    .option('--watch-namespace <name>', 'confine the operator, and its permissions, to this namespace')
    .option('--skip-crds', 'leave out the CRDs')
    .option('--skip-namespace', 'leave out the Namespace')
    .option('--image <reference>', 'the image made by "keelson package --as image" (default: embed the reconciler)')
    .option('--node-image <reference>', 'the image that runs an embedded or downloaded reconciler')
    .option('--image-pull-secret <name>', 'a Secret to pull images with; may be repeated', repeatable)
    .option('--replicas <count>', 'how many pods run, of which one leads (default: 1)')
    .option('--openshift', 'leave the user id to the cluster')
    .option('--service-monitor', 'add a ServiceMonitor')
    .option('--prometheus-rule', 'add a PrometheusRule with alerts')
    .option('--grafana-dashboard', 'add a ConfigMap with a Grafana dashboard')
    .option('--pod-disruption-budget', 'add a PodDisruptionBudget')
    .addOption(new Option('--bundle-url <url>', 'have each pod download the reconciler').conflicts('bundleRepo'))
    .option('--bundle-repo <owner/name>', "download it from this GitHub repository's release")
    .option('--bundle-version <tag>', "that release's tag")
    .option('--bundle-sha256 <digest>', 'what the download must hash to (default: what it hashes to now)')
    .option('--bundle-platform <platform>', 'has no effect: one bundle serves every platform')
    .option('--options <file>', 'a YAML file with any of the install options; flags outrank it');
  for (const option of settingOptions(loadOperators())) command.addOption(option);
  return command;
}

/** Checked options. It downloads the bundle if it is given a URL without a digest. */
export async function installOptionsFrom(operator: Operator, flags: InstallFlags): Promise<InstallOptions> {
  const url = bundleUrl(operator, flags);
  const digestUnknown = url !== undefined && flags.bundleSha256 === undefined;
  const options = mergePatch(optionsInFile(flags), {
    namespace: flags.namespace,
    watchNamespace: flags.watchNamespace,
    crds: flags.skipCrds && false,
    createNamespace: flags.skipNamespace && false,
    image: flags.image,
    nodeImage: flags.nodeImage,
    imagePullSecrets: flags.imagePullSecret,
    replicas: /^\d+$/.test(flags.replicas ?? '') ? Number(flags.replicas) : flags.replicas,
    openshift: flags.openshift,
    serviceMonitor: flags.serviceMonitor,
    prometheusRule: flags.prometheusRule,
    grafanaDashboard: flags.grafanaDashboard,
    podDisruptionBudget: flags.podDisruptionBudget,
    // Everything else is checked before anything is downloaded.
    bundle: url === undefined ? undefined : { url, sha256: flags.bundleSha256?.toLowerCase() ?? sha256Of('') },
    settings: settingsFrom(operator, loadOperators(), flags),
  }) as InstallOptions;
  checkGiven(flags, () => checkOptions(operator, options));
  if (!digestUnknown) return options;
  const sha256 = sha256Of(
    await download(url, 'Check the URL, or give --bundle-sha256 if only the cluster can reach it'),
  );
  console.error(`Pinned ${url} to SHA-256 ${sha256}`);
  return { ...options, bundle: { url, sha256 } };
}

function bundleUrl(operator: Operator, flags: InstallFlags): string | undefined {
  const { bundleUrl: url, bundleRepo: repo, bundleVersion: version } = flags;
  if ((repo === undefined) !== (version === undefined)) {
    throw new UsageError('--bundle-repo and --bundle-version go together');
  }
  if (repo === undefined || version === undefined) {
    if (url === undefined && flags.bundleSha256 !== undefined) {
      throw new UsageError('--bundle-sha256 needs --bundle-url or --bundle-repo');
    }
    return url;
  }
  if (!/^[\w-]+\/[\w.-]+$/.test(repo)) throw new UsageError(`--bundle-repo must be OWNER/NAME, not "${repo}"`);
  return `https://github.com/${repo}/releases/download/${encodeURIComponent(version)}/${bundleFileName(operator)}`;
}

/** Runs a check of the options. Its mistakes are those of the `--options` file or, without one, of the call. */
export function checkGiven({ options: file }: InstallFlags, check: () => void): void {
  try {
    check();
  } catch (error) {
    throw file === undefined ? new UsageError(messageOf(error)) : new UserError(`${file}: ${messageOf(error)}`);
  }
}

export function optionsInFile({ options: file }: InstallFlags): JsonObject {
  if (file === undefined) return {};
  const source = readSource(file);
  const [options = {}, ...more] = parseDocuments(source).filter((document) => document !== null);
  if (!isJsonObject(options) || more.length > 0) throw new UserError(`${source.name}: must hold one map of options`);
  return options;
}
