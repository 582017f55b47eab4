import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { loadStack, stackNames, STACKS_FOLDER } from '../../environment/stacks';
import { UPSTREAM_NAMES } from '../../upstream/catalog';
import type { UpstreamOptions } from '../../upstream/options';
import { selectUpstream, type UpstreamRelease } from '../../upstream/select';
import { UpstreamStore } from '../../upstream/store';

export function define(command: Command): void {
  command
    .description('work with the manifests of upstream operators')
    .command('fetch')
    .description('download and check the manifests of upstream operators, and record new digests in the lock file')
    .argument(
      '[env...]',
      'fetch the versions that these environments pin (default: those of all, and the default ones)',
    )
    .option('--to <dir>', 'also fill this mirror folder, for KEELSON_MIRROR')
    .action(async (names: string[], { to }: { to?: string }) => {
      const releases = names.length > 0 ? names.flatMap(releasesOf) : everyRelease();
      const store = new UpstreamStore();
      for (const notice of await store.fetch(releases)) console.error(notice);
      if (to) for (const path of store.copyTo(to, releases)) console.log(path);
    });
}

function everyRelease(): UpstreamRelease[] {
  const names = existsSync(STACKS_FOLDER) ? stackNames('.') : [];
  return [...selectUpstream(UPSTREAM_NAMES), ...names.flatMap(releasesOf)];
}

/** Releases that no resource needs yet are included, because an air-gapped site cannot fetch them later. */
function releasesOf(stack: string): UpstreamRelease[] {
  const { upstream = {} } = loadStack(stack, '.').environment;
  // An operator that is removed is skipped like a preinstalled one, even where another would require it.
  const options = Object.entries(upstream).map(([name, option]) => [
    name,
    option === 'removed' ? 'preinstalled' : option,
  ]);
  return selectUpstream(UPSTREAM_NAMES, Object.fromEntries(options) as UpstreamOptions);
}
