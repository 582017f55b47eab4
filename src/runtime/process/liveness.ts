import type { Clock } from './clock';

/** The kubelet forgets a container's restarts after ten minutes, so these never add up to a crash loop. */
const PATIENCE_MS = 10 * 60_000;
/** Watches are renewed more often than this, unless they are set to last longer. */
const SHORTEST_SILENCE_MS = 2 * 60_000;

/**
 * Tells when a restart may help an operator whose cache is out of sync: only if the API server has been answering it
 * all along. If the server is down or overloaded, a restart would add a list of every kind to its load.
 */
export class Liveness {
  private readonly outOfSyncSince = new Map<object, number>();
  private readonly silenceMs: number;
  private answeringSince = 0;
  private lastAnswer = -Infinity;

  constructor(
    private readonly clock: Pick<Clock, 'now'>,
    watchSeconds: number,
  ) {
    this.silenceMs = Math.max(SHORTEST_SILENCE_MS, 2000 * watchSeconds);
  }

  noteResponse(code?: number): void {
    const now = this.now();
    if (code === 429) this.answeringSince = now;
    if (code === undefined || code >= 300) return;
    if (now - this.lastAnswer > this.silenceMs) this.answeringSince = now;
    this.lastAnswer = now;
  }

  noteCache(cache: object, isOutOfSync: boolean): void {
    if (!isOutOfSync) this.outOfSyncSince.delete(cache);
    else if (!this.outOfSyncSince.has(cache)) this.outOfSyncSince.set(cache, this.now());
  }

  isStuck(cache: object): boolean {
    const now = this.now();
    const since = Math.max(this.outOfSyncSince.get(cache) ?? now, this.answeringSince);
    return now - since > PATIENCE_MS && now - this.lastAnswer <= this.silenceMs;
  }

  private now(): number {
    return this.clock.now().getTime();
  }
}
