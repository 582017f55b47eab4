import type { KubeObject } from '../../../core/objects';
import { timeOf, preciseTimestamp } from '../../../core/time';
import { annotationOf, HEALING_PREFIX } from './annotations';
import { revisionOf } from './workloads';

/** What healing has done to a resource since it was last healthy. It is stored in the resource's annotations. */
export interface HealingState {
  readonly attempts: number;
  readonly lastStrategy?: string;
  readonly lastActionAt?: number;
  readonly nextActionAt?: number;
  readonly lastResult?: string;
  /** The decisions that already have their Event. */
  readonly reported: readonly string[];
}

export function readState(subject: KubeObject): HealingState {
  const read = (name: string): string | undefined => annotationOf(subject, HEALING_PREFIX + name);
  // A new pod template resets the attempts, but not the cooldown.
  const isSameTemplate = [undefined, revisionOf(subject)].includes(read('revision'));
  return {
    attempts: isSameTemplate ? Math.max(0, Number.parseInt(read('attempts') ?? '', 10) || 0) : 0,
    lastStrategy: read('last-strategy'),
    lastActionAt: timeOf(read('last-action-at')),
    nextActionAt: timeOf(read('next-action-at')),
    lastResult: read('last-result'),
    reported: (isSameTemplate && read('reported')?.split(',')) || [],
  };
}

/** The state as the annotations of a merge patch. */
export function stateAnnotations(subject: KubeObject, state: HealingState): Record<string, string | null> {
  const time = (value: number | undefined): string | undefined =>
    value === undefined ? undefined : preciseTimestamp(value);
  const values = {
    attempts: String(state.attempts),
    'last-strategy': state.lastStrategy,
    'last-action-at': time(state.lastActionAt),
    'next-action-at': time(state.nextActionAt),
    'last-result': state.lastResult,
    reported: state.reported.join(','),
    revision: revisionOf(subject),
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [HEALING_PREFIX + name, value || null]));
}

/** Whether something was tried or reported, under any template, and the resource has not been healthy since. */
export function hasHealingHistory(subject: KubeObject): boolean {
  const read = (name: string): string | undefined => annotationOf(subject, HEALING_PREFIX + name);
  return Number(read('attempts')) > 0 || read('reported') !== undefined;
}
