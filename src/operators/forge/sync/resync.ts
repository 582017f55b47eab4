import { elapsedBackoffMs } from '../../../core/backoff';
import type { Clock } from '../../../runtime/process/clock';

const SOONEST_RETRY_MS = 1000;

/** Schedules resyncs. All resources are requeued at the start of a round, so that they share one set of lists. */
export class ResyncSchedule {
  private readonly start: number;

  constructor(
    private readonly clock: Clock,
    readonly intervalMs: number,
  ) {
    this.start = clock.now().getTime();
  }

  round(): number {
    return Math.floor(this.elapsedMs() / this.intervalMs);
  }

  /** A timer may fire a moment early, which the margin makes up for. */
  untilEndOf(round: number): number {
    return (round + 1) * this.intervalMs - this.elapsedMs() + 5;
  }

  /** The delay grows with the time elapsed since `since`, up to half a round. */
  backOff(since: string | undefined): number {
    const lastedMs = since ? this.clock.now().getTime() - Date.parse(since) : 0;
    const longestMs = Math.max(SOONEST_RETRY_MS, this.intervalMs / 2);
    return elapsedBackoffMs({ firstMs: SOONEST_RETRY_MS, longestMs }, lastedMs, 1 / 2);
  }

  private elapsedMs(): number {
    return this.clock.now().getTime() - this.start;
  }
}
