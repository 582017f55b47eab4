import type { CallAccess, ControllerDeclaration } from '../../core/operator/access';
import { SECRET } from '../../core/builtin-types';
import type { OperatorIdentity } from '../../core/operator/identity';
import type { JsonObject } from '../../core/json';
import type { Condition, CustomResource, ResourceType } from '../../core/objects';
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
  readonly chart: PackedChart;
  /** Dotted paths and their text, in which `$NAME` stands for a variable of the operator. */
  readonly overrides: Readonly<Record<string, string>>;
  readonly labelSelector?: string;
  /** The kinds that a release may hold. */
  readonly children: readonly ResourceType[];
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

export function declarationOf({
  type,
  labelSelector,
  children,
  granted,
  watchChildren,
}: KindPlan): ControllerDeclaration<ChartResource> {
  const watched = children.map((child) => ({
    type: child,
    optional: true,
    labelSelector: 'app.kubernetes.io/managed-by=Helm',
  }));
  // Helm stores its releases in Secrets, and watches a hook until it ends.
  const written = [SECRET, ...children].map((child): CallAccess => ({
    type: child,
    verbs: ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'],
  }));
  return {
    name: type.kind.toLowerCase(),
    serves: { type, labelSelector },
    reads: watchChildren ? watched : [],
    calls: [...written, ...granted],
  };
}
