import { isApiError } from '../../../../kube/errors';
import type { Run } from './run';

/** A part of a Platform that has a condition of its own, and that the rest does not wait for. */

export interface Waiting {
  readonly reason: string;
  readonly message: string;
}

export interface Gate {
  readonly condition: string;
  readonly ready: Waiting;
  /** The reason while the upstream operator does not answer. */
  readonly waitingReason?: string;
}

const WEBHOOK_RETRY_MS = 3_000;

/** Does the work of a part that is on, and reports what the work says that it waits for. */
export async function passGate(
  run: Run,
  gate: Gate,
  isOn: unknown,
  work: () => Promise<Waiting | void>,
): Promise<void> {
  const { pass } = run;
  if (!isOn) return pass.removeCondition(gate.condition);
  const waiting = await work().catch((error: unknown) => webhookSilence(run, error, gate.waitingReason));
  pass.setCondition({ type: gate.condition, status: !waiting, ...(waiting ?? gate.ready) });
  if (waiting && /(NotInstalled|Failed)$/.test(waiting.reason)) pass.event('Warning', waiting.reason, waiting.message);
}

/** An upstream operator's CRDs are served well before its webhook answers. Any other error is thrown again. */
export function webhookSilence(run: Run, error: unknown, reason = 'WaitingForWebhook'): Waiting {
  if (!isApiError(error, 500) || !error.message.includes('failed calling webhook')) throw error;
  run.lookAgainIn(WEBHOOK_RETRY_MS);
  return {
    reason,
    message: "An admission webhook does not answer. If this lasts, check the upstream operator's pods.",
  };
}
