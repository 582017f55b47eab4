import type { CallAccess, ControllerDeclaration } from '../../core/operator/access';
import { ROLE, ROLE_BINDING, SECRET, SERVICE_ACCOUNT } from '../../core/builtin-types';
import type { OperatorIdentity } from '../../core/operator/identity';
import type { JsonObject } from '../../core/json';
import type { Condition, CustomResource, KubeObject, ResourceType } from '../../core/objects';
import type { Reports } from '../../core/conditions';
import type { ChartConditions } from './conditions';

export interface ReleaseStatus {
  observedGeneration?: number;
  conditions?: Condition[];
  deployedRelease?: { name: string; revision: number; chart: string };
  lastFailure?: { generation: number; setupDigest: string; attempts: number; retryAt?: string };
}

export type ChartResource = CustomResource<JsonObject | undefined, ReleaseStatus> & Reports<ChartConditions>;

export interface PackedChart {
  readonly name: string;
  readonly digest: string;
  /** Each file's content in base64, by its path in the chart. */
  readonly files: Readonly<Record<string, string>>;
}

/** Everything about one kind that the reconciler needs, as plain data that is compiled into its bundle. */
export interface KindPlan {
  readonly type: ResourceType<ChartResource>;
  /** Where the releases of a cluster-scoped kind are installed. */
  readonly releaseNamespace?: string;
  readonly chart: PackedChart;
  /** Dotted paths and their text, in which `$NAME` stands for a variable of the operator. */
  readonly overrides: Readonly<Record<string, string>>;
  readonly labelSelector?: string;
  /** The kinds that a release may hold. */
  readonly children: readonly ResourceType[];
  /** The chart's cluster-scoped kinds, which a release of a namespaced kind may not hold. */
  readonly refused: readonly ResourceType[];
  /** What the chart's own roles grant. Kubernetes lets no one grant what they lack. */
  readonly granted: readonly CallAccess[];
  readonly watchChildren: boolean;
  readonly periodMs?: number;
  readonly dryRun: 'client' | 'server';
}

export interface ChartPlan {
  readonly identity: OperatorIdentity;
  readonly kinds: readonly KindPlan[];
}

/** Helm keeps the rest of 63 characters for the chart's own suffixes. */
export const MAX_RELEASE_NAME = 53;

export interface ReleaseKey {
  readonly name: string;
  readonly namespace: string;
}

export function releaseKeyOf({ releaseNamespace }: KindPlan, { metadata }: KubeObject): ReleaseKey {
  return { name: metadata.name, namespace: releaseNamespace ?? metadata.namespace ?? 'default' };
}

/** The name, in every namespace, of the account that runs a namespaced kind's releases, and of its Role and binding. */
export function accountName({ type }: KindPlan): string {
  return `helm.${type.plural}.${type.group}`;
}

/** What Helm and the repair of drift need. */
export function releaseAccess({ children, granted }: KindPlan): CallAccess[] {
  // Helm stores its releases in Secrets, and watches a hook until it ends.
  const written = [SECRET, ...children].map((type): CallAccess => ({
    type,
    verbs: ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'],
  }));
  return [...written, ...granted];
}

export function declarationOf(plan: KindPlan): ControllerDeclaration<ChartResource> {
  const { type, labelSelector, children, watchChildren } = plan;
  const scope = type.namespaced ? undefined : ('cluster' as const);
  const watched = children.map((child) => ({
    type: child,
    scope,
    optional: true,
    labelSelector: 'app.kubernetes.io/managed-by=Helm',
  }));
  const resourceName = accountName(plan);
  const account: CallAccess[] = [
    { type: SERVICE_ACCOUNT, resourceName, verbs: ['get', 'create', 'patch', 'impersonate'] },
    { type: ROLE, resourceName, verbs: ['get', 'create', 'patch'] },
    { type: ROLE_BINDING, resourceName, verbs: ['get', 'create', 'patch'] },
  ];
  return {
    name: type.kind.toLowerCase(),
    serves: { type, labelSelector },
    reads: watchChildren ? watched : [],
    // The operator must hold the rights that it gives to the account.
    calls: [...releaseAccess(plan).map((access) => ({ ...access, scope })), ...(type.namespaced ? account : [])],
  };
}
