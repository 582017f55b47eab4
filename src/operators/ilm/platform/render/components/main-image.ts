import type { Deployment, StatefulSet } from 'kubernetes-types/apps/v1';
import type { PodTemplateSpec } from 'kubernetes-types/core/v1';
import { parseReference } from '../../../../../core/image-reference';

/** The main container's image as we asked for it. A webhook may have moved the live one to a mirror, or pinned it. */
export const IMAGE_ANNOTATION = 'otilm.com/image';

export function mainImageOf(name: string | undefined, template: PodTemplateSpec | undefined): string {
  return template?.spec?.containers.find((container) => container.name === name)?.image ?? '';
}

export function runsOtherImage({ metadata = {}, spec }: Deployment | StatefulSet, wanted: PodTemplateSpec): boolean {
  const image = mainImageOf(metadata.name, wanted);
  const asked = metadata.annotations?.[IMAGE_ANNOTATION];
  if (asked) return asked !== image;
  // A workload that was taken over has no record yet. A mirror keeps the tag and the digest.
  const [ours, live] = [parseReference(image), parseReference(mainImageOf(metadata.name, spec?.template))];
  return ours.digest ? ours.digest !== live.digest : ours.tag !== live.tag;
}
