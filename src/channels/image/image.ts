import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { BUNDLE_COMMAND, BUNDLE_PATH, bundleOperator } from '../../definition/install/bundle';
import { NON_ROOT_USER } from '../../definition/install/plan';
import type { Operator } from '../../definition/operator';
import type { Crane } from './crane';
import { filesFrom, layerOf } from './layer';
import { parseReference } from '../../core/image-reference';

export interface ImageBuild {
  readonly operator: Operator;
  readonly crane: Crane;
  /** An image with `node` on its PATH. */
  readonly base: string;
  /** The new image's name and tag. */
  readonly image: string;
}

/** Writes an archive that kind, containerd and Docker can load. */
export async function archiveImage(build: ImageBuild, platform: string, file: string): Promise<void> {
  mkdirSync(dirname(file), { recursive: true });
  const draft = `${file}.${process.pid}.tmp`;
  try {
    await mutate(build, platform, `--tag=${build.image}`, `--output=${draft}`);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Pushes the image, as an index if there are several platforms, and returns its reference with the digest. */
export async function pushImage(build: ImageBuild, platforms: readonly string[]): Promise<string> {
  const { image } = build;
  const pushed =
    platforms.length === 1 ? await mutate(build, platforms[0]!, `--tag=${image}`) : await pushIndex(build, platforms);
  return `${image}@${parseReference(pushed).digest}`;
}

async function pushIndex(build: ImageBuild, platforms: readonly string[]): Promise<string> {
  const repository = `--repo=${parseReference(build.image).repository}`;
  const manifests: string[] = [];
  for (const platform of platforms) manifests.push(`--manifest=${await mutate(build, platform, repository)}`);
  return build.crane('index', 'append', ...manifests, `--tag=${build.image}`);
}

/** Puts the operator on the base for one platform, and returns what crane prints. */
async function mutate(
  { operator, crane, base }: ImageBuild,
  platform: string,
  ...destination: string[]
): Promise<string> {
  const extra = Object.entries(operator.imageFiles?.(platform) ?? {}).flatMap(([path, source]) =>
    filesFrom(source, path),
  );
  const layer = await layerOf([{ path: BUNDLE_PATH, content: bundleOperator(operator).code }, ...extra]);
  const folder = mkdtempSync(join(tmpdir(), 'keelson-image-'));
  try {
    writeFileSync(join(folder, 'layer.tar'), layer);
    const settings = [
      `--append=${join(folder, 'layer.tar')}`,
      `--entrypoint=${BUNDLE_COMMAND.join(',')}`,
      // The user is numeric, because the kubelet cannot verify that a named user is not root.
      `--user=${NON_ROOT_USER}:${NON_ROOT_USER}`,
      `--workdir=${posix.dirname(BUNDLE_PATH)}`,
      `--label=org.opencontainers.image.title=${operator.manager}`,
      `--label=org.opencontainers.image.version=${operator.version}`,
    ];
    return await crane('mutate', ...settings, `--platform=${platform}`, ...destination, '--', base);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
