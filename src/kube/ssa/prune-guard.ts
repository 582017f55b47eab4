import type { KubeObject } from '../../core/objects';

/**
 * Under label tracking, Argo CD takes any object without an owner for part of the Application that its instance label
 * names, and prunes it because git lacks it. The label has to stay, since selectors and backup tools rely on it.
 */
const INSTANCE_LABEL = 'app.kubernetes.io/instance';

/** These tell Argo CD never to delete the object, and to leave it out of the Application's sync status and health. */
export const PRUNE_GUARD: Readonly<Record<string, string>> = {
  'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
  'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
  'argocd.argoproj.io/ignore-healthcheck': 'true',
};

function isExposed({ metadata }: KubeObject): boolean {
  return metadata.labels?.[INSTANCE_LABEL] !== undefined && !metadata.ownerReferences?.length;
}

/** The annotations for an object that is about to be applied without an owner. Its own options follow the guard's. */
export function guardedAnnotations({ metadata: { annotations } }: KubeObject): Record<string, string> {
  const guards = Object.entries(PRUNE_GUARD).map(([key, options]) => {
    const own = annotations?.[key];
    const isList = key.endsWith('-options');
    return [key, isList && own && own !== options ? `${options},${own}` : own || options] as const;
  });
  return { ...annotations, ...Object.fromEntries(guards) };
}

/**
 * The merge patch that guards a live object, if it needs one. It overwrites nothing, so it cannot conflict with another
 * controller.
 */
export function pruneGuardPatch(live: KubeObject): object | undefined {
  const missing = Object.entries(PRUNE_GUARD).filter(([key]) => live.metadata.annotations?.[key] === undefined);
  if (missing.length === 0 || !isExposed(live)) return undefined;
  return { metadata: { uid: live.metadata.uid, annotations: Object.fromEntries(missing) } };
}
