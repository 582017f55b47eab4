import type { PlatformConditionType, PlatformReason } from '../conditions';
import type { Platform } from '../schema';

/** Why something waits, is held or has failed. */
export interface Cause {
  readonly reason: PlatformReason;
  readonly message: string;
  /** When to reconcile again, where no watch would show that the cause has gone. */
  readonly requeueMs?: number;
}

/** What a pass has to say about one condition, as data. */
export interface Report {
  readonly type: PlatformConditionType;
  /** Absent when the condition is to be removed. */
  readonly condition?: Cause & { readonly status: boolean | 'Unknown' };
  /** Sent as a Warning Event. */
  readonly warning?: Cause;
  /** Fields of the status that are set together with the condition. */
  readonly fields?: Partial<NonNullable<Platform['status']>>;
  readonly requeueMs?: number;
}

/** A part of a Platform that has a readiness condition of its own. */
export interface Part {
  readonly condition: PlatformConditionType;
  readonly ready: Cause;
  /** The reason while the upstream operator's webhook does not answer. */
  readonly waitingReason?: PlatformReason;
}

/** A condition that is True, with a Warning, for as long as there is a cause, and absent otherwise. */
export function reportWhile(type: PlatformConditionType, cause: Cause | undefined): Report {
  return cause ? { type, condition: { ...cause, status: true }, warning: cause } : { type };
}

/** A part is ready unless it waits for something. A missing operator and a failure also give a Warning. */
export function reportPart({ condition: type, ready }: Part, waiting: Cause | void): Report {
  if (!waiting) return { type, condition: { ...ready, status: true } };
  const warning = /(NotInstalled|Failed)$/.test(waiting.reason) ? waiting : undefined;
  return { type, condition: { ...waiting, status: false }, warning, requeueMs: waiting.requeueMs };
}

export function isReady({ condition }: Report): boolean {
  return condition?.status === true;
}

export function soonest(...delaysMs: (number | undefined)[]): number | undefined {
  const given = delaysMs.filter((ms) => ms !== undefined);
  return given.length > 0 ? Math.min(...given) : undefined;
}
