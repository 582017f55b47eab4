import type { KubeObject } from '../../core/objects';
import type { ConditionTable, ReasonOf, Reports, TableOf } from '../../core/conditions';
import { type Outcome, stalled } from './outcome';
import type { Pass } from './pass';

interface ReadinessTable extends ConditionTable {
  readonly conditions: { readonly Ready: string; readonly Stalled: string };
}

export type ReportsReadiness = KubeObject & Reports<ReadinessTable>;

/** For a kind whose readiness is `READY_OR_STALLED`. */
export function setReady<T extends ReportsReadiness>(
  pass: Pass<T>,
  status: boolean,
  reason: ReasonOf<TableOf<T>>,
  message: string,
): void {
  pass.setCondition({ type: 'Ready', status, reason, message });
  pass.removeCondition('Stalled');
}

/** Reports input that no retry can fix. */
export function stall<T extends ReportsReadiness>(
  pass: Pass<T>,
  reason: ReasonOf<TableOf<T>>,
  message: string,
): Outcome {
  pass.setCondition(
    { type: 'Ready', status: false, reason, message },
    { type: 'Stalled', status: true, reason, message },
  );
  pass.event('Warning', reason, message);
  return stalled(message);
}
