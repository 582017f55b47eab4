import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { InstallOptions } from '../../definition/install/options';
import { writeWhole } from '../../core/files';
import type { Operator } from '../../definition/operator';
import { toYamlDocuments } from '../../yaml/write';
import type { Crane } from '../image/crane';
import { GENERATED, olmBundle } from './bundle';
import { type CatalogDocument, catalogWith } from './catalog';
import { dataArchive, type DataImage, pushData } from './images';

export interface OlmPackaging {
  readonly install: InstallOptions;
  readonly channels: readonly string[];
  readonly earlier: readonly CatalogDocument[];
  readonly bundleImage?: string;
  readonly catalogImage?: string;
  readonly opmBase?: string;
  /** Given when the two images are to be pushed. */
  readonly crane?: Crane;
}

/** Writes the bundle, the catalog and an archive of each. Returns their paths, and the references that were pushed. */
export async function packageForOlm(operator: Operator, folder: string, packaging: OlmPackaging): Promise<string[]> {
  const { install, channels, earlier, bundleImage, catalogImage, opmBase, crane } = packaging;
  const bundle = olmBundle(operator, install, channels);
  const catalogPath = `${bundle.package}/catalog.yaml`;
  const catalogText = (image?: string): string => toYamlDocuments(catalogWith(earlier, bundle, image));
  // The catalog is built once before anything is pushed, because building it can reject the version.
  let catalog = catalogText(bundleImage);

  const pushed: string[] = [];
  const publish = async (image: DataImage, base?: string): Promise<void> => {
    if (crane) pushed.push(`${image.reference}@${await pushData(crane, image, base)}`);
  };
  const ofBundle = {
    reference: bundleImage ?? `${bundle.package}-bundle:${operator.version}`,
    files: bundle.files,
    labels: bundle.annotations,
  };
  await publish(ofBundle);
  if (crane) catalog = catalogText(pushed[0]);
  const ofCatalog = {
    reference: catalogImage ?? `${bundle.package}-catalog:${operator.version}`,
    files: { [`configs/${catalogPath}`]: catalog },
    labels: { 'operators.operatorframework.io.index.configs.v1': '/configs' },
  };
  await publish(ofCatalog, opmBase);

  const archives = {
    [`${bundle.package}-bundle.image.tar`]: await dataArchive(ofBundle),
    [`${bundle.package}-catalog.image.tar`]: await dataArchive(ofCatalog),
  };
  removeEarlierManifests(join(folder, 'bundle', 'manifests'));
  for (const [path, text] of Object.entries(bundle.files)) writeWhole(join(folder, 'bundle', path), text);
  writeWhole(join(folder, 'catalog', catalogPath), catalog);
  for (const [path, content] of Object.entries(archives)) writeWhole(join(folder, path), content);
  return [...['bundle', 'catalog', ...Object.keys(archives)].map((path) => join(folder, path)), ...pushed];
}

/** OLM installs whatever lies in this folder, so nothing of an earlier run may stay. */
function removeEarlierManifests(folder: string): void {
  for (const entry of existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []) {
    const path = join(folder, entry.name);
    if (entry.isFile() && readFileSync(path, 'utf8').startsWith(GENERATED)) rmSync(path);
  }
}
