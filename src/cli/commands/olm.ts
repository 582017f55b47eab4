import type { Command } from 'commander';
import { defaultNamespace } from '../../cluster/lookup';
import { catalogName, findPackage, listPackages, type Package } from '../../cluster/olm/packages';
import { approveNext, findSubscription } from '../../cluster/olm/subscriptions';
import { formatTable } from '../../cluster/rows';
import type { CatalogRef } from '../../definition/install/olm-options';
import { UserError } from '../../core/errors';
import { type ClusterOptions, connect, withClusterOptions } from '../cluster-options';
import { catalogOption } from '../olm-options';
import { outputOption, printReport, type ReportFlags } from '../report';

interface Flags extends ClusterOptions, ReportFlags {
  readonly namespace?: string;
  readonly catalog?: CatalogRef;
  readonly force?: boolean;
}

export function define(command: Command): void {
  command.description("browse OLM's catalogs, and approve upgrades");
  const subcommand = (usage: string, description: string, namespace: string): Command =>
    withClusterOptions(command.command(usage))
      .description(description)
      .option('-n, --namespace <name>', namespace)
      .addOption(outputOption());
  const seenFrom = 'include the catalogs of this namespace';

  subcommand('list [text]', 'list the packages on offer, or those whose name has this text', seenFrom)
    .addOption(catalogOption())
    .action(async (text: string | undefined, flags: Flags) => {
      const client = await connect(flags);
      const all = await listPackages(client, flags.namespace ?? defaultNamespace(client), flags.catalog);
      const packages = all.filter(({ name }) => name.includes(text?.toLowerCase() ?? ''));
      printReport(flags, { packages }, () =>
        formatTable([['PACKAGE', 'CATALOG', 'CHANNEL', 'VERSION'], ...packages.map(listed)]),
      );
    });

  subcommand('describe <package>', "show a package's channels, versions, install modes and kinds", seenFrom)
    .addOption(catalogOption())
    .action(async (name: string, flags: Flags) => {
      const client = await connect(flags);
      printReport(
        flags,
        await findPackage(client, name, flags.namespace ?? defaultNamespace(client), flags.catalog),
        described,
      );
    });

  subcommand('approve <package>', 'approve the next version of an installed package', "its Subscription's namespace")
    .option('--force', 'approve a plan that upgrades other packages too')
    .action(async (name: string, flags: Flags) => {
      const client = await connect(flags);
      const subscription = await findSubscription(client, name, flags.namespace);
      if (!subscription) throw new UserError(`there is no Subscription to package ${name}`);
      const approved = (await approveNext(client, subscription, flags.force))?.spec.clusterServiceVersionNames ?? [];
      printReport(flags, { approved }, () =>
        approved.length > 0 ? `approved ${approved.join(', ')}` : 'nothing waits for approval',
      );
    });
}

function listed({ name, catalog, defaultChannel, channels }: Package): string[] {
  const [latest] = channels.find((channel) => channel.name === defaultChannel)?.versions ?? [];
  return [name, catalogName(catalog), defaultChannel, latest?.version ?? ''];
}

function described({
  name,
  displayName = name,
  description,
  provider,
  catalog,
  defaultChannel,
  channels,
}: Package): string {
  return [
    `${name}: ${displayName}${provider ? `, by ${provider}` : ''}, in ${catalogName(catalog)}`,
    ...(description ? [description] : []),
    ...channels.flatMap((channel) => [
      `\nChannel ${channel.name}${channel.name === defaultChannel ? ' (default)' : ''}`,
      `  Versions:      ${channel.versions.map((entry) => entry.version ?? entry.name).join(', ')}`,
      `  Install modes: ${channel.installModes.join(', ')}`,
      `  Kinds:         ${channel.kinds.join(', ')}`,
    ]),
  ].join('\n');
}
