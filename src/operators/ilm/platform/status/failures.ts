import { isApiError, isTransient } from '../../../../kube/errors';
import { ApplyError, ForeignObjectError } from '../../../../runtime/pass/errors';
import type { PlatformReason } from '../conditions';
import { MigrationRefusal } from '../migration/upgrade-path';
import { Refusal } from '../refusal';
import { describeChild } from './children';
import type { Cause } from './report';

export interface Failure extends Cause {
  /** Whether the cause lies where no watch would show its end, as with a quota. */
  readonly retry: boolean;
  /** Whether it is a new version that cannot be moved to. */
  readonly holdsUpgrade?: boolean;
}

const SEE_WHY = 'To see why, run: keelson render FILE | kubectl apply --server-side --dry-run=server -f -';

/** How Degraded reports an error, by default under `reason`. A transient error is only retried, not reported. */
export function failureOf(error: unknown, reason: PlatformReason): Failure | undefined {
  if (error instanceof Refusal) {
    const holdsUpgrade = error instanceof MigrationRefusal;
    return {
      reason: error.reason,
      message: error.message,
      retry: error.options.retry === true,
      holdsUpgrade,
    };
  }
  if (error instanceof ForeignObjectError) {
    const message = `${describeChild(error.object)} exists and is not this Platform's, so it was left alone. Delete or rename it.`;
    return { reason, message, retry: false };
  }
  if (error instanceof ApplyError) {
    // The server's own messages quote values, which may be addresses. A webhook's are often the only clue.
    const why = error.denial ? `: ${error.denial}` : ` (${error.reason}). ${SEE_WHY}`;
    const message = `${describeChild(error.object)} was refused${why}`;
    return { reason, message, retry: !error.isFinal };
  }
  if (isApiError(error) && !isTransient(error)) {
    const message = `The API server refused a request (${error.reason}). Check the operator's RBAC and admission policies.`;
    return { reason, message, retry: true };
  }
  return undefined;
}
