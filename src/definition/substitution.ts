import type { KubeObject } from '../core/objects';

/** Exempts an object from the `postBuild` substitution of a Flux Kustomization. */
export const NO_SUBSTITUTION = { key: 'kustomize.toolkit.fluxcd.io/substitute', value: 'disabled' } as const;

/** Flux expands or refuses `${…}`, and halves `$$`. An object that sets the annotation itself has made its choice. */
export function needsExemption(object: KubeObject): boolean {
  return object.metadata.annotations?.[NO_SUBSTITUTION.key] === undefined && /\$[{$]/.test(JSON.stringify(object));
}

/** The object, marked so that Flux leaves its text as it is. Most need no mark. */
export function withoutSubstitution<T extends KubeObject>(object: T): T {
  if (!needsExemption(object)) return object;
  const annotations = { ...object.metadata.annotations, [NO_SUBSTITUTION.key]: NO_SUBSTITUTION.value };
  return { ...object, metadata: { ...object.metadata, annotations } };
}
