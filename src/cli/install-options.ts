import { type Command, Option, type OptionValues } from 'commander';
import { sha256Of } from '../core/digest';
import { messageOf, UsageError, UserError } from '../core/errors';
import { isJsonObject, type JsonObject, mergePatch } from '../core/json';
import { bundleFileName } from '../definition/install/bundle';
import { checkOptions } from '../definition/install/check-options';
import type { OptionFlag } from '../definition/install/declare-option';
import { type InstallOptions, OPTION_ENTRIES } from '../definition/install/options';
import type { Operator } from '../definition/operator';
import { download } from '../upstream/download';
import { readSource } from '../yaml/files';
import { parseDocuments } from '../yaml/parse';
import { loadOperators } from './operators';
import { repeatable, settingOptions, settingsFrom } from './setting-options';

/** The parsed flags of `withInstallOptions`. Only those that some command reads by name are listed. */
export interface InstallFlags extends OptionValues {
  readonly options?: string;
  readonly namespace?: string;
  readonly image?: string;
  readonly imagePullSecret?: string[];
  readonly openshift?: boolean;
  readonly bundleUrl?: string;
  readonly bundleRepo?: string;
  readonly bundleVersion?: string;
  readonly bundleSha256?: string;
}

/** The help starts with these options' flags. The rest follow in the order of their declarations. */
const LISTED_FIRST = [
  'namespace',
  'watchNamespace',
  'crds',
  'createNamespace',
  'image',
  'nodeImage',
  'imagePullSecrets',
];

function declaredFlags(): { key: string; option: Option; toValue: OptionFlag['toValue'] }[] {
  const declared = new Map(OPTION_ENTRIES);
  return [...new Set([...LISTED_FIRST, ...declared.keys()])].flatMap((key) => {
    const flag = declared.get(key)?.flag;
    if (!flag) return [];
    const option = new Option(flag.usage, flag.description);
    return [{ key, option: flag.repeatable ? option.argParser(repeatable) : option, toValue: flag.toValue }];
  });
}

function optionsInFlags(flags: InstallFlags): JsonObject {
  const values = declaredFlags().map(({ key, option, toValue }) => {
    const given: unknown = flags[option.attributeName()];
    return [key, given !== undefined && toValue ? toValue(given) : given];
  });
  return Object.fromEntries(values) as JsonObject;
}

/** Adds the flags of every command that describes an operator's install. */
export function withInstallOptions(command: Command): Command {
  for (const { option } of declaredFlags()) command.addOption(option);
  command
    .addOption(new Option('--bundle-url <url>', 'have each pod download the reconciler').conflicts('bundleRepo'))
    .option('--bundle-repo <owner/name>', "download it from this GitHub repository's release")
    .option('--bundle-version <tag>', "that release's tag")
    .option('--bundle-sha256 <digest>', 'what the download must hash to (default: what it hashes to now)')
    .option('--bundle-platform <platform>', 'has no effect: one bundle serves every platform')
    .option('--options <file>', 'a YAML file with any of the install options; flags override it');
  for (const option of settingOptions(loadOperators())) command.addOption(option);
  return command;
}

/**
 * Checked options. It downloads the bundle if it is given a URL without a digest. `complete` turns what was given
 * into all the options, before they are checked.
 */
export async function installOptionsFrom(
  operator: Operator,
  flags: InstallFlags,
  complete?: (given: JsonObject) => Promise<JsonObject>,
): Promise<InstallOptions> {
  const url = bundleUrl(operator, flags);
  const digestUnknown = url !== undefined && flags.bundleSha256 === undefined;
  const given = mergePatch(optionsInFile(flags), {
    ...optionsInFlags(flags),
    // A stand-in digest lets the options be checked before the download.
    bundle: url === undefined ? undefined : { url, sha256: flags.bundleSha256?.toLowerCase() ?? sha256Of('') },
    settings: settingsFrom(operator, loadOperators(), flags),
  }) as JsonObject;
  const options = (complete ? await complete(given) : given) as InstallOptions;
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

/** Runs a check, and reports a failure against the `--options` file if there is one, else as a usage error. */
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
