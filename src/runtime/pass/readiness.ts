import type { KubeObject } from '../../core/objects';
import { type Outcome, stalled } from './outcome';
import type { Pass } from './pass';

/** For a kind whose readiness is `READY_OR_STALLED`. */
export function setReady<T extends KubeObject>(pass: Pass<T>, status: boolean, reason: string, message: string): void {
  pass.setCondition({ type: 'Ready', status, reason, message });
  pass.removeCondition('Stalled');
}

/** Reports input that no retry can fix. */
export function stall<T extends KubeObject>(pass: Pass<T>, reason: string, message: string): Outcome {
  pass.setCondition(
    { type: 'Ready', status: false, reason, message },
    { type: 'Stalled', status: true, reason, message },
  );
  pass.event('Warning', reason, message);
  return stalled(message);
}
