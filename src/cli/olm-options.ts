import { type Command, InvalidArgumentError, Option } from 'commander';
import type { OlmTarget } from '../cluster/olm/lifecycle';
import { type CatalogRef, checkPartialOlmOptions, type OlmOptions } from '../definition/install/olm-options';
import { UsageError } from '../core/errors';
import { mergePatch } from '../core/json';
import { packageName } from '../definition/operator';
import { checkGiven, type InstallFlags, optionsInFile } from './install-options';
import { loadOperator, operatorNames } from './operators';

export interface OlmFlags extends InstallFlags, Pick<OlmOptions, 'channel' | 'version' | 'approval'> {
  readonly via?: 'olm';
  readonly catalog?: CatalogRef;
  readonly catalogImage?: string;
  readonly startingCsv?: string;
}

/** The flags of the other ways to install that mean the same under OLM. */
const SHARED_FLAGS = 'via namespace watchNamespace options kubeconfig context output timeout wait force'.split(' ');

export function catalogOption(): Option {
  return new Option('--catalog <namespace/name>', 'the CatalogSource, where several offer the package').argParser(
    (text) => {
      const [, namespace, name] = /^([^/]+)\/([^/]+)$/.exec(text) ?? [];
      if (!namespace || !name)
        throw new InvalidArgumentError('It must be NAMESPACE/NAME, such as olm/operatorhubio-catalog.');
      return { namespace, name };
    },
  );
}

const ownOptions = (): Option[] => [
  catalogOption(),
  new Option('--catalog-image <reference>', 'olm: create a catalog from this image').conflicts('catalog'),
  new Option('--channel <name>', "olm: the channel (default: the package's own choice)"),
  new Option('--version <version>', 'olm: install this version, and leave later ones waiting').conflicts('startingCsv'),
  new Option('--starting-csv <name>', 'olm: the same, by the name of its ClusterServiceVersion'),
  new Option('--approval <mode>', 'olm: of upgrades (default: Manual with a version)').choices(['Automatic', 'Manual']),
];

export function withOlmOptions(command: Command): Command {
  command.addOption(
    new Option('--via <way>', "have OLM manage it; it may then be any catalog's package").choices(['olm']),
  );
  for (const option of ownOptions()) command.addOption(option);
  return command;
}

/** Returns nothing without `--via olm`. */
export function olmTargetOf(name: string, flags: OlmFlags, command: Command): OlmTarget | undefined {
  const own = ownOptions().map((option) => option.attributeName());
  const applies = (flag: string): boolean =>
    flags.via ? [...own, ...SHARED_FLAGS].includes(flag) : !own.includes(flag);
  const misplaced = command.options.find(
    (option) => command.getOptionValueSource(option.attributeName()) === 'cli' && !applies(option.attributeName()),
  );
  if (misplaced) throw new UsageError(`${misplaced.long} ${flags.via ? 'does not apply to' : 'needs'} --via olm`);
  if (!flags.via) return undefined;
  if (name === 'upstream')
    throw new UsageError("OLM's catalogs lack some of the pinned versions; install each package by name");

  const operator = operatorNames().includes(name) ? loadOperator(name) : undefined;
  const { namespace, watchNamespace, channel, version, approval, catalogImage } = flags;
  const given = { namespace, watchNamespace, channel, version, approval, startingCSV: flags.startingCsv };
  const catalog = catalogImage ? { image: catalogImage } : flags.catalog;
  const request = {
    ...(mergePatch(optionsInFile(flags), given) as Partial<OlmOptions>),
    ...(catalog && { catalog }),
    package: operator ? packageName(operator) : name,
  };
  checkGiven(flags, () => checkPartialOlmOptions(request));
  return { request, operator, defaultNamespace: operator?.install.namespace ?? name };
}
