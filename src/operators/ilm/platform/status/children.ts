import { RABBITMQ_VHOST } from '../../../../core/foreign-types';
import type { KubeObject } from '../../../../core/objects';
import type { PlatformReason } from '../conditions';
import { type Trouble, troubleOf } from '../readiness';
import { type Cause, soonest } from './report';
import { PARTLY_READY } from './required-conditions';

/** How the state of a part's objects reaches that part's condition. */

export interface Reasons {
  readonly waiting: PlatformReason;
  readonly failed: PlatformReason;
}

const WORST_FIRST: readonly Trouble['state'][] = ['failed', 'waiting', 'partial'];

/** The worst problem among these live objects. Of equally bad ones, the first counts. */
export function awaitChildren(children: readonly KubeObject[], reasons: Reasons): Cause | undefined {
  const troubled = children.map((child) => ({ child, trouble: troubleOf(child) }));
  const [worst] = WORST_FIRST.flatMap((state) => troubled.filter(({ trouble }) => trouble?.state === state));
  if (!worst?.trouble) return undefined;
  const { state, summary } = worst.trouble;
  const verb = { failed: 'has failed', waiting: 'is not ready', partial: 'serves, but has not settled' }[state];
  return {
    reason: state === 'partial' ? PARTLY_READY : reasons[state],
    message: `${describeChild(worst.child)} ${verb}: ${summary}. See: keelson status`,
  };
}

/** The first of these that keeps a part from serving, or else the first that there is. It keeps the soonest requeue. */
export function firstObstacle(...found: (Cause | undefined)[]): Cause | undefined {
  const first = found.find((each) => each && each.reason !== PARTLY_READY) ?? found.find(Boolean);
  return first && { ...first, requeueMs: soonest(...found.map((each) => each?.requeueMs)) };
}

/** The names of broker topology objects give away the broker's layout. */
export function describeChild({ apiVersion, kind, metadata }: KubeObject): string {
  const isTopology = apiVersion === RABBITMQ_VHOST.apiVersion && kind !== 'RabbitmqCluster';
  return isTopology ? `One ${kind}` : `${kind} ${metadata.name}`;
}
