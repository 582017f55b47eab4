import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sha256Of } from '../../core/digest';
import type { Crane } from '../image/crane';
import { layerOf } from '../image/layer';

/** Files and labels, with no program to run. */
export interface DataImage {
  readonly reference: string;
  readonly files: Readonly<Record<string, string>>;
  readonly labels: Readonly<Record<string, string>>;
}

function tarOf(files: Readonly<Record<string, string | Buffer>>): Promise<Buffer> {
  return layerOf(Object.entries(files).map(([path, content]) => ({ path, content: Buffer.from(content) })));
}

/** The image on no base, as an archive that crane pushes and container tools load. */
export async function dataArchive({ reference, files, labels }: DataImage): Promise<Buffer> {
  const layer = await tarOf(files);
  const rootfs = { type: 'layers', diff_ids: [`sha256:${sha256Of(layer)}`] };
  const config = JSON.stringify({ architecture: 'amd64', os: 'linux', config: { Labels: labels }, rootfs });
  const configFile = `${sha256Of(config)}.json`;
  const manifest = JSON.stringify([{ Config: configFile, RepoTags: [reference], Layers: ['layer.tar'] }]);
  return tarOf({ 'manifest.json': manifest, [configFile]: config, 'layer.tar': layer });
}

/** Pushes the image and returns its digest. On `opmBase` it also serves its `/configs`, as OLM v0 expects. */
export async function pushData(crane: Crane, image: DataImage, opmBase?: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-olm-'));
  const file = join(folder, 'content.tar');
  try {
    writeFileSync(file, opmBase ? await tarOf(image.files) : await dataArchive(image));
    const labels = Object.entries(image.labels).map(([key, value]) => `--label=${key}=${value}`);
    const serving = ['--entrypoint=/bin/opm', '--cmd=serve,/configs', ...labels];
    await (opmBase
      ? crane('mutate', `--append=${file}`, ...serving, `--tag=${image.reference}`, '--', opmBase)
      : crane('push', '--', file, image.reference));
    return await crane('digest', '--', image.reference);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
