import type { Container, PodSpec, ResourceRequirements } from 'kubernetes-types/core/v1';
import { LIMIT_RANGE, RESOURCE_QUOTA } from '../../../core/builtin-types';
import { amountOf } from '../../../core/quantity';
import type { View } from '../../../core/operator/view';

/**
 * A compute quota refuses a pod unless each container states what the quota counts. The operator fills in only that,
 * and only under such a quota: elsewhere, a limit that nobody chose could only do harm.
 */

const RESOURCES = ['cpu', 'memory'] as const;
type Resource = (typeof RESOURCES)[number];
type Amount = `${'requests' | 'limits'}.${Resource}`;
export const AMOUNTS = RESOURCES.flatMap((resource): Amount[] => [`requests.${resource}`, `limits.${resource}`]);

/** What a namespace asks of each container. */
export interface ComputePolicy {
  /** What its quotas count. */
  readonly counted: readonly Amount[];
  /** What its LimitRanges fill in. */
  readonly defaults: Readonly<Partial<Record<Amount, string>>>;
}

export const NO_POLICY: ComputePolicy = { counted: [], defaults: {} };
export const POLICY_ACCESS = [{ type: RESOURCE_QUOTA }, { type: LIMIT_RANGE }];

/** The request and the limit for a container that was given none. */
export type Size = Readonly<Record<Resource, readonly [request: string, limit: string]>>;

/** Also for a program that we do not know. A JVM takes a quarter of the limit for its heap. */
export const SERVICE_SIZE: Size = { cpu: ['100m', '1'], memory: ['384Mi', '2Gi'] };

export function computePolicyOf(view: View): ComputePolicy {
  const hard = view
    .list(RESOURCE_QUOTA)
    // That scope is for pods with a deadline, and ours have none.
    .filter(({ spec }) => !spec?.scopes?.includes('Terminating'))
    .flatMap(({ spec }) => Object.keys(spec?.hard ?? {}));
  const ranges = view.list(LIMIT_RANGE).flatMap(({ spec }) => spec?.limits ?? []);
  const defaults = ranges
    .filter(({ type }) => type === 'Container')
    .flatMap((range) =>
      AMOUNTS.map((amount) => [amount, stated({ requests: range.defaultRequest, limits: range.default }, amount)]),
    );
  return {
    counted: AMOUNTS.filter((amount) => hard.includes(amount) || hard.includes(amount.replace('requests.', ''))),
    defaults: Object.fromEntries(defaults.filter(([, value]) => value)) as ComputePolicy['defaults'],
  };
}

function stated(resources: ResourceRequirements | undefined, amount: Amount): string | undefined {
  const [side, resource] = amount.split('.') as ['requests' | 'limits', Resource];
  return resources?.[side]?.[resource];
}

/** The given resources, with whatever else the namespace needs in order to admit the container. */
export function admissible(
  given: ResourceRequirements | undefined,
  size: Size,
  { counted, defaults }: ComputePolicy,
): ResourceRequirements | undefined {
  const lacks = (amount: Amount): boolean => counted.includes(amount) && !defaults[amount];
  return RESOURCES.reduce((resources, resource) => {
    // The API server takes a lone limit for the request too.
    if (resources?.limits?.[resource] !== undefined) return resources;
    const needsLimit = lacks(`limits.${resource}`);
    if (!needsLimit && !lacks(`requests.${resource}`)) return resources;
    const [usualRequest, usualLimit] = size[resource];
    const request = resources?.requests?.[resource] ?? defaults[`requests.${resource}`] ?? usualRequest;
    const limit = amountOf(String(request)) > amountOf(usualLimit) ? request : usualLimit;
    return {
      ...resources,
      requests: { ...resources?.requests, [resource]: request },
      ...(needsLimit && { limits: { ...resources?.limits, [resource]: limit } }),
    };
  }, given);
}

/** For a small container of the operator's own, whose needs are known: it states them with or without a quota. */
export function alwaysStated(size: Size, policy = NO_POLICY, given?: ResourceRequirements): Container['resources'] {
  return given ?? admissible(undefined, size, { ...policy, counted: AMOUNTS });
}

export function admissiblePod(pod: PodSpec, policy: ComputePolicy, sizes: Record<string, Size> = {}): PodSpec {
  const fit = (container: Container): Container => {
    const size = Object.hasOwn(sizes, container.name) ? sizes[container.name]! : SERVICE_SIZE;
    const resources = admissible(container.resources, size, policy);
    return resources === container.resources ? container : { ...container, resources };
  };
  return { ...pod, initContainers: pod.initContainers?.map(fit), containers: pod.containers.map(fit) };
}
