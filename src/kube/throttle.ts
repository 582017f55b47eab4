import { backoffMs } from '../core/backoff';

/** A few refusals are only waited out, each by its own request. */
const TOLERATED = 4;
const GAP = { firstMs: 20, longestMs: 1000 };
/** Just enough to reach the longest gap, so that a few successes end it. */
const MAX_PRESSURE = TOLERATED + 7;

/** Spaces out all the requests of a client while the server refuses more of them with 429 than it accepts. */
export class Throttle {
  private pressure = 0;
  private lastStart = 0;
  /** In order of arrival. */
  private readonly waiting = new Set<() => void>();
  private timer?: NodeJS.Timeout;

  refused(): void {
    this.pressure = Math.min(this.pressure + 1, MAX_PRESSURE);
  }

  accepted(): void {
    if (this.pressure === 0) return;
    this.pressure--;
    this.admit();
  }

  /** Resolves when a request may start, or as soon as the signal is aborted. */
  turn(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve();
      const start = (): void => {
        this.waiting.delete(start);
        signal?.removeEventListener('abort', start);
        resolve();
      };
      this.waiting.add(start);
      signal?.addEventListener('abort', start);
      this.admit();
    });
  }

  private admit(): void {
    clearTimeout(this.timer);
    const gapMs = this.pressure > TOLERATED ? backoffMs(GAP, this.pressure - TOLERATED) : 0;
    for (const start of this.waiting) {
      const remainingMs = gapMs - (performance.now() - this.lastStart);
      if (remainingMs > 0) {
        this.timer = setTimeout(() => this.admit(), remainingMs);
        return;
      }
      this.lastStart = performance.now();
      start();
    }
  }
}
