import { splitReference } from '../image-reference';

/** Where images are pulled from. An image keeps its path, tag and digest; only its registry is replaced. */
export interface RegistryMapping {
  /** Stands for every registry that `mirrors` does not name, such as `registry.example.com/mirror`. */
  readonly mirror?: string;
  /** A mirror for each registry host: `{ 'docker.io': 'registry.example.com/hub' }`. */
  readonly mirrors?: Readonly<Record<string, string>>;
  /** Names of Secrets, which must be in every namespace that has pods. */
  readonly pullSecrets?: readonly string[];
}

/** The requirements that a cluster places on everything that runs in it. */
export interface Site {
  readonly registry?: RegistryMapping;
  /** Leaves user ids to the cluster, and admits its routers. */
  readonly openshift?: boolean;
}

/** The reference that a site pulls instead of `image`. An image that is already in a mirror is unchanged. */
export function mirrored({ registry: { mirror, mirrors = {} } = {} }: Site, image: string): string {
  const { host, path } = splitReference(image);
  const target = mirrors[host] ?? mirror;
  const isMirrored = [mirror, ...Object.values(mirrors)].some((each) => each && image.startsWith(`${each}/`));
  return !target || !image || isMirrored ? image : `${target}/${path}`;
}

/**
 * The given pull secrets, then the site's. It is undefined if the site adds none, so that a patch leaves the field
 * alone.
 */
export function pullSecretsOn({ registry }: Site, given: readonly string[] = []): string[] | undefined {
  return registry?.pullSecrets?.length ? [...new Set([...given, ...registry.pullSecrets])] : undefined;
}
