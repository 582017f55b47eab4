import type { Readiness } from './health';

/**
 * The conditions that a kind reports, and their reasons, as Markdown for docs/reference/conditions.md.
 * Controllers import only a table's type, so its text stays out of the bundle.
 */
export interface ConditionTable {
  /** What each condition says when it is True. */
  readonly conditions: Readonly<Record<string, string>>;
  /** A reason that asks nothing of the user has no remedy. */
  readonly reasons: Readonly<Record<string, { readonly meaning: string; readonly remedy?: string }>>;
}

export type ConditionTypeOf<Table extends ConditionTable> = keyof Table['conditions'] & string;
export type ReasonOf<Table extends ConditionTable> = keyof Table['reasons'] & string;

declare const table: unique symbol;

/** Joined to a resource's type, it limits that resource's passes to the table. No object has this field. */
export interface Reports<Table extends ConditionTable> {
  readonly [table]?: Table;
}

/** The table of a resource's type. One that names none may report any condition and reason. */
export type TableOf<T> = typeof table extends keyof T ? Extract<T[typeof table], ConditionTable> : ConditionTable;

/** `Stalled` is True on input that no retry can fix. A controller reports both with `setReady` and `stall`. */
export const READY_OR_STALLED: Readiness = { ready: 'Ready', failed: 'Stalled' };

/** A column for `kubectl get` that shows a condition's status, or its reason. */
export function conditionColumn(
  type: string,
  field: 'status' | 'reason' = 'status',
): { name: string; jsonPath: string } {
  return { name: field === 'status' ? type : 'Reason', jsonPath: `.status.conditions[?(@.type=="${type}")].${field}` };
}
