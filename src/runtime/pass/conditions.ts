import type { ConditionTable, ConditionTypeOf, ReasonOf } from '../../core/conditions';
import type { Condition } from '../../core/objects';
import { timestamp } from '../../core/time';

/** A condition as a controller states it. The runtime adds the time and the generation. */
export interface ConditionUpdate<Type extends string = string, Reason extends string = string> {
  readonly type: Type;
  readonly status: boolean | Condition['status'];
  readonly reason: Reason;
  readonly message: string;
}

/** An update that the table allows. Were it not conditional, the compiler would compare tables and accept any update. */
export type UpdateOf<Table> = Table extends ConditionTable
  ? ConditionUpdate<ConditionTypeOf<Table>, ReasonOf<Table>>
  : never;

const MAX_MESSAGE_LENGTH = 32_768;

export function conditionsOf(status: unknown): Condition[] {
  return (status as { conditions?: Condition[] } | undefined)?.conditions ?? [];
}

export function findCondition(status: unknown, type: string): Condition | undefined {
  return conditionsOf(status).find((condition) => condition.type === type);
}

/** Whether any of these conditions is True. */
export function isTrue(status: unknown, ...types: string[]): boolean {
  return types.some((type) => findCondition(status, type)?.status === 'True');
}

/** Whether the condition is True, and was found so for that generation of the spec. */
export function isTrueAt(status: unknown, type: string, generation: number | undefined): boolean {
  const found = findCondition(status, type);
  return found?.status === 'True' && found.observedGeneration === generation;
}

/** The transition time moves only when the status differs from that of the stored condition. */
export function stampCondition(
  update: ConditionUpdate,
  stored: Condition | undefined,
  now: Date,
  observedGeneration: number | undefined,
): Condition {
  const status = update.status === true ? 'True' : update.status === false ? 'False' : update.status;
  return {
    type: update.type,
    status,
    reason: update.reason,
    message: update.message.slice(0, MAX_MESSAGE_LENGTH),
    lastTransitionTime: stored?.status === status ? stored.lastTransitionTime : timestamp(now),
    observedGeneration,
  };
}
