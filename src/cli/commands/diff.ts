import type { Command } from 'commander';
import { diffResource, type ResourceDiff } from '../../review/diff/diff';
import { formatDiffs } from '../../review/diff/format';
import { defaultNamespace } from '../../cluster/lookup';
import { type ClusterOptions, connect, withClusterOptions } from '../cluster-options';
import { outputOption, printReport, type ReportFlags } from '../report';
import { readResourceFiles } from '../resource-files';

interface Flags extends ClusterOptions, ReportFlags {
  readonly namespace?: string;
}

export function define(command: Command): void {
  withClusterOptions(command)
    .description('show what custom resources would change in a live cluster; exits 1 if anything')
    .argument('<file...>', 'YAML or JSON files; - is standard input')
    .option('-n, --namespace <name>', "the namespace of objects that name none (default: the context's)")
    .addOption(outputOption())
    .action(async (files: string[], flags: Flags) => {
      const client = await connect(flags);
      const given = readResourceFiles(files, flags.namespace ?? defaultNamespace(client), 'compare');
      const resources: ResourceDiff[] = [];
      for (const resource of given.resources) resources.push(await diffResource(client, resource, given.peers));
      const differs = resources.some((resource) => resource.differs);
      printReport(flags, { differs, resources }, () => formatDiffs(resources));
      if (differs) process.exitCode = 1;
    });
}
