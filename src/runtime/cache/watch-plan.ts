import type { ControllerDeclaration, WatchedAccess } from '../../core/operator/access';
import { CONFIG_MAP, SECRET } from '../../core/builtin-types';
import type { ResourceType } from '../../core/objects';
import type { WatchSpec } from '../../kube/informer';

export interface Scope {
  /** The operator's own. */
  readonly namespace: string;
  /** Empty where all are watched. */
  readonly watchedNamespaces: readonly string[];
}

export interface PlannedWatch {
  readonly spec: WatchSpec;
  /** The parts of declarations that it serves. */
  readonly accesses: readonly WatchedAccess[];
  readonly owned: boolean;
}

export function kindId({ apiVersion, kind }: Pick<ResourceType, 'apiVersion' | 'kind'>): string {
  return `${apiVersion}/${kind}`;
}

/** Kinds whose content is large or secret, and of which few objects matter. */
export function isBulky(type: ResourceType): boolean {
  return [SECRET, CONFIG_MAP].some((bulky) => kindId(bulky) === kindId(type));
}

/** The namespaces that an access reaches; `undefined` for all. */
export function namespacesOf(access: WatchedAccess, scope: Scope): readonly string[] | undefined {
  if (!access.type.namespaced || access.scope === 'cluster') return undefined;
  if (access.scope === 'operator') return [scope.namespace];
  return scope.watchedNamespaces.length > 0 ? scope.watchedNamespaces : undefined;
}

/** One watch for each kind, shared by all controllers. Only differing selectors make it more than one. */
export function planWatches(declarations: readonly ControllerDeclaration[], scope: Scope): PlannedWatch[] {
  const owned = declarations.flatMap(({ owns = [] }) => owns);
  const all = [...declarations.flatMap(({ serves, reads = [] }) => [serves, ...reads]), ...owned];
  const unselected = new Set(
    all.filter((each) => !each.labelSelector && !each.fieldSelector).map(({ type }) => kindId(type)),
  );

  const groups = new Map<string, WatchedAccess[]>();
  for (const access of all) {
    const id = kindId(access.type);
    // Children are identified by their owner, so their selector is only an optimization. It is dropped if the whole
    // kind is watched anyway.
    const selectors = owned.includes(access) && unselected.has(id) ? [] : [access.labelSelector, access.fieldSelector];
    const key = [id, selectors[0], selectors[1]].join('|');
    groups.set(key, [...(groups.get(key) ?? []), access]);
  }

  return [...groups.values()].map((accesses) => {
    const { type, labelSelector, fieldSelector } =
      accesses.find((each) => !each.labelSelector && !each.fieldSelector) ?? accesses[0]!;
    const reaches = accesses.map((access) => namespacesOf(access, scope));
    const namespaces = reaches.includes(undefined) ? undefined : [...new Set(reaches.flatMap((each) => each!))];
    const metadataOnly = isBulky(type) || accesses.every((access) => access.metadataOnly);
    const spec = { type, namespaces, labelSelector, fieldSelector, metadataOnly };
    return { spec, accesses, owned: accesses.some((access) => owned.includes(access)) };
  });
}
