import { isApiError } from '../../../../kube/errors';
import type { PlatformReason } from '../conditions';
import { type Cause, type Part, type Report, reportPart } from '../status/report';

const WEBHOOK_RETRY_MS = 3_000;

/** Does the work of a part that is enabled, and reports what it waits for. The rest of the pass goes on either way. */
export async function reconcilePart(
  part: Part,
  isEnabled: unknown,
  work: () => Promise<Cause | void>,
): Promise<Report> {
  if (!isEnabled) return { type: part.condition };
  return reportPart(part, await work().catch((error: unknown) => webhookWait(error, part.waitingReason)));
}

/** An upstream operator's CRDs are served well before its webhook answers. Any other error is thrown again. */
export function webhookWait(error: unknown, reason: PlatformReason = 'WaitingForWebhook'): Cause {
  if (!isApiError(error, 500) || !error.message.includes('failed calling webhook')) throw error;
  const message = "An admission webhook does not answer. If this lasts, check the upstream operator's pods.";
  return { reason, message, requeueMs: WEBHOOK_RETRY_MS };
}
