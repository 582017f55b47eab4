import { join } from 'node:path';
import { chartFiles, refuseForeignFolder } from '../channels/helm/chart';
import { type Crane, craneAt } from '../channels/image/crane';
import { archiveImage, pushImage } from '../channels/image/image';
import { parseReference } from '../core/image-reference';
import { readCatalog } from '../channels/olm/catalog';
import { packageForOlm } from '../channels/olm/package';
import { releaseFiles } from '../channels/release/release';
import { imageReference } from '../definition/install/option-schemas';
import { NODE_IMAGE } from '../definition/install/plan';
import { messageOf, UsageError, UserError } from '../core/errors';
import { writeWhole } from '../core/files';
import { type Operator, packageName } from '../definition/operator';
import { tool } from '../tools/tools';
import { readSource } from '../yaml/files';
import { type InstallFlags, installOptionsFrom } from './install-options';

export interface PackageFlags extends InstallFlags {
  readonly out?: string;
  readonly base?: string;
  readonly platform?: string[];
  readonly push?: boolean;
  readonly channel?: string[];
  readonly bundleImage?: string;
  readonly catalogImage?: string;
  readonly earlierCatalog?: string;
}

export interface Channel {
  /** Whether it has a use for a flag, by commander's name for it. */
  takes(flag: string): boolean;
  /** Returns the paths and references of what it made. */
  build(operator: Operator, flags: PackageFlags): Promise<string[]>;
}

const IMAGE_FLAGS = ['base', 'platform', 'push'];
const OLM_FLAGS = ['channel', 'bundleImage', 'catalogImage', 'earlierCatalog'];
/** Under OLM, the OperatorGroup and the Subscription settle these. */
const NOT_UNDER_OLM = ['namespace', 'watchNamespace', 'skipCrds', 'skipNamespace', 'platform'];

export const CHANNELS: Readonly<Record<string, Channel>> = {
  release: {
    takes: (flag) => ![...IMAGE_FLAGS, ...OLM_FLAGS].includes(flag),
    build: async (operator, flags) =>
      write(outOf(flags), releaseFiles(operator, await installOptionsFrom(operator, flags))),
  },
  helm: {
    takes: (flag) => flag === 'image',
    async build(operator, flags) {
      refuseForeignFolder(operator, outOf(flags));
      const { image } = await installOptionsFrom(operator, flags);
      return write(outOf(flags), chartFiles(operator, image));
    },
  },
  olm: { takes: (flag) => !NOT_UNDER_OLM.includes(flag), build: buildOlm },
  image: { takes: (flag) => flag === 'image' || IMAGE_FLAGS.includes(flag), build: buildImage },
};

function outOf({ out }: PackageFlags): string {
  if (!out) throw new UsageError('--out must name a folder to write to');
  return out;
}

function write(folder: string, files: Record<string, string | Buffer>): string[] {
  return Object.entries(files).map(([name, content]) => {
    writeWhole(join(folder, name), content);
    return join(folder, name);
  });
}

async function buildImage(operator: Operator, flags: PackageFlags): Promise<string[]> {
  const { base = NODE_IMAGE, platform: platforms = ['linux/amd64'], push } = flags;
  if (push && !flags.image) throw new UsageError('--push needs --image, to say where');
  const { repository, tag = operator.version, digest } = parseReference(flags.image ?? packageName(operator));
  if (digest) throw new UsageError('--image names a new image, so it takes a tag and no digest');
  const archive = push && !flags.out ? undefined : join(outOf(flags), `${packageName(operator)}.image.tar`);
  if (archive && platforms.length > 1) {
    throw new UsageError('an archive holds one platform; for several, use --push without --out');
  }
  const build = { operator, crane: findCrane(), base, image: `${repository}:${tag}` };
  if (archive) await archiveImage(build, platforms[0]!, archive);
  return [...(archive ? [archive] : []), ...(push ? [await pushImage(build, platforms)] : [])];
}

async function buildOlm(operator: Operator, flags: PackageFlags): Promise<string[]> {
  const { channel: channels = ['alpha'], bundleImage, catalogImage, earlierCatalog, base, push } = flags;
  if (push && !(bundleImage && catalogImage))
    throw new UsageError('--push needs --bundle-image and --catalog-image, to say where');
  if (base && !push) throw new UsageError('--base is for the pushed catalog, so it needs --push');
  const badImage = [bundleImage, catalogImage].find((each) => !imageReference.optional().safeParse(each).success);
  if (badImage !== undefined) throw new UsageError(`"${badImage}" is not an image reference`);
  const badChannel = channels.find((channel) => !/^\w[\w.-]*$/.test(channel));
  if (badChannel !== undefined) throw new UsageError(`--channel takes one name, such as stable, not "${badChannel}"`);
  return packageForOlm(operator, outOf(flags), {
    install: await installOptionsFrom(operator, flags),
    channels: [...new Set(channels)],
    earlier: earlierCatalog === undefined ? [] : readCatalog(readSource(earlierCatalog)),
    bundleImage,
    catalogImage,
    opmBase: base,
    crane: push ? findCrane() : undefined,
  });
}

function findCrane(): Crane {
  try {
    return craneAt(tool('crane'));
  } catch (error) {
    throw new UserError(messageOf(error));
  }
}
