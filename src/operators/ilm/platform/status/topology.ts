import type { KubeObject } from '../../../../core/objects';
import { createdAt, timeOf } from '../../../../core/time';
import { findCondition } from '../../../../runtime/pass/conditions';
import { statusOf } from '../live';
import { troubleOf } from '../readiness';

const FIRST_DECLARATION_MS = 60_000;

/**
 * Until when the failures among these topology objects are to be expected. A new one fails until the broker, and the
 * queue or user that it names, are there and its operator has tried again. A failure of one that was declared before is real.
 */
export function failuresExpectedUntil(broker: KubeObject, topology: readonly KubeObject[]): number {
  const failed = topology.filter((live) => troubleOf(live)?.state === 'failed');
  const wasDeclared = (live: KubeObject): boolean => 'observedGeneration' in statusOf(live)!;
  if (failed.length === 0 || failed.some(wasDeclared)) return 0;
  const brokerReadyAt = timeOf(findCondition(statusOf(broker), 'AllReplicasReady')?.lastTransitionTime) ?? 0;
  return Math.max(brokerReadyAt, Math.min(...failed.map(createdAt))) + FIRST_DECLARATION_MS;
}
