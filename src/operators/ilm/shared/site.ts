import type { Container } from 'kubernetes-types/core/v1';
import type { JsonObject } from '../../../core/json';
import { mirrored, pullSecretsOn, type Site } from '../../../core/operator/site';
import { changeContainer } from '../../../upstream/images';
import type { Image, PodFields } from './schema';

const PARTS = ['registry', 'repository', 'name'] as const;

/**
 * The first part of an image's path, mapped to the site's mirror. The other parts stay unset, so that they follow
 * upgrades.
 */
export function movedPart(image: Image, site: Site): Image {
  const [first, ...rest] = PARTS.filter((part) => image[part]);
  if (!first) return {};
  const tail = rest.map((part) => `/${image[part]}`).join('');
  const moved = mirrored(site, image[first] + tail);
  const head = moved.slice(0, moved.length - tail.length);
  return head === image[first] ? {} : { [first]: head };
}

/** A merge patch for the containers that a user adds to a pod. */
export function addedContainersOnSite(
  { sidecars, initContainers }: Pick<PodFields, 'sidecars' | 'initContainers'>,
  site: Site,
): JsonObject {
  const move = (container: Container): Container => changeContainer(container, (image) => mirrored(site, image));
  return { sidecars: sidecars?.map(move), initContainers: initContainers?.map(move) };
}

/** A merge patch for the spec of a Connector or a Proxy. `image` has its defaults filled in. */
export function standaloneOnSite(spec: PodFields, image: Image, site: Site): JsonObject {
  const changes = { ...movedPart(image, site), pullSecrets: pullSecretsOn(site, image.pullSecrets) };
  return { ...addedContainersOnSite(spec, site), image: unlessEmpty(changes) };
}

/** An empty object in a merge patch would create the block that it stands for. */
export function unlessEmpty(patch: JsonObject): JsonObject | undefined {
  return Object.values(patch).some((value) => value !== undefined) ? patch : undefined;
}
