import { gzipSync } from 'node:zlib';
import type { InstallOptions } from '../../definition/install/options';
import { UserError } from '../../core/errors';
import type { KubeObject } from '../../core/objects';
import { type Operator, packageName } from '../../definition/operator';
import { toYaml } from '../../yaml/write';
import { clusterServiceVersion, type Csv } from './csv';
import { olmInstall } from './strategy';

/** OLM unpacks a bundle into one ConfigMap. */
const MAX_COMPRESSED_BYTES = 1024 * 1024;
export const GENERATED = '# Written by "keelson package --as olm". Do not edit.\n';

/** One version of an operator in the registry+v1 format. */
export interface OlmBundle {
  readonly package: string;
  /** The first is the default. */
  readonly channels: readonly string[];
  readonly csv: Csv;
  /** Every manifest, the ClusterServiceVersion among them. */
  readonly objects: readonly KubeObject[];
  /** In metadata/annotations.yaml, and again as the image's labels. */
  readonly annotations: Readonly<Record<string, string>>;
  /** By their paths in the bundle. */
  readonly files: Readonly<Record<string, string>>;
}

export function olmBundle(operator: Operator, options: InstallOptions, channels: readonly string[]): OlmBundle {
  const install = olmInstall(operator, options);
  const csv = clusterServiceVersion(operator, install);
  const name = packageName(operator);
  const facts = {
    'mediatype.v1': 'registry+v1',
    'manifests.v1': 'manifests/',
    'metadata.v1': 'metadata/',
    'package.v1': name,
    'channels.v1': channels.join(','),
    'channel.default.v1': channels[0]!,
  };
  const annotations = Object.fromEntries(
    Object.entries(facts).map(([key, value]) => [`operators.operatorframework.io.bundle.${key}`, value]),
  );

  const objects = [csv, ...install.objects];
  const pathOf = (object: KubeObject): string =>
    `manifests/${object === csv ? name : object.metadata.name}.${object.kind.toLowerCase()}.yaml`;
  const files = {
    ...Object.fromEntries(objects.map((object) => [pathOf(object), GENERATED + toYaml(object)])),
    'metadata/annotations.yaml': GENERATED + toYaml({ annotations }),
  };
  const size = Object.values(files).reduce((bytes, text) => bytes + gzipSync(text).length, 0);
  if (size > MAX_COMPRESSED_BYTES) {
    throw new UserError(
      `the bundle takes ${size} bytes compressed, and OLM allows 1 MiB; deliver the reconciler with --image`,
    );
  }
  return { package: name, channels, csv, objects, annotations, files };
}
