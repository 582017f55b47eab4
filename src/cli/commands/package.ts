import { type Command, Option } from 'commander';
import { NODE_IMAGE } from '../../definition/install/plan';
import { UsageError } from '../../core/errors';
import { withInstallOptions } from '../install-options';
import { loadOperator } from '../operators';
import { CHANNELS, type PackageFlags } from '../package-channels';
import { repeatable } from '../setting-options';

export function define(command: Command): void {
  command
    .description("build one of an operator's delivery channels")
    .argument('<operator>', "the operator's name")
    .addOption(new Option('--as <channel>', 'what to build').choices(Object.keys(CHANNELS)).makeOptionMandatory())
    .option('--out <dir>', 'the folder to write to; for helm, the chart')
    .option(
      '--base <reference>',
      `image: what to build on (default: ${NODE_IMAGE}); olm: the opm image that serves the catalog`,
    )
    .option('--platform <os/arch>', 'image: what to build for; may be repeated (default: linux/amd64)', repeatable)
    .option('--push', 'image, olm: push to the names given')
    .option('--channel <name>', 'olm: a channel for this version; may be repeated (default: alpha)', repeatable)
    .option('--bundle-image <reference>', "olm: the bundle's image (default: the catalog carries the bundle itself)")
    .option('--catalog-image <reference>', "olm: the catalog's image")
    .option('--earlier-catalog <file>', 'olm: the last catalog.yaml, which this version is added to');
  withInstallOptions(command).action(async (name: string, flags: PackageFlags & { as: string }) => {
    const channel = CHANNELS[flags.as]!;
    const isUseless = (flag: string): boolean => flag in flags && !['as', 'out'].includes(flag) && !channel.takes(flag);
    const useless = command.options.find((option) => isUseless(option.attributeName()));
    if (useless) throw new UsageError(`${useless.long} does not apply to --as ${flags.as}`);
    for (const made of await channel.build(loadOperator(name), flags)) console.log(made);
  });
}
