import { jitteredBackoffMs } from '../../core/backoff';
import type { Clock } from './clock';
import type { Outcome } from '../pass/outcome';

export interface QueueOptions {
  readonly concurrency: number;
  readonly clock: Clock;
  /** Must not throw. */
  work(key: string, waitedMs: number): Promise<Outcome>;
  onAdd?(): void;
}

const BACKOFF = { firstMs: 250, longestMs: 300_000 };

/** Keys that need work. Equal keys collapse, and one key is never worked on twice at once. */
export class WorkQueue {
  /** In order of arrival, each with its time of arrival. */
  private readonly waiting = new Map<string, number>();
  private readonly running = new Map<string, { since: number; again: boolean; finished: Promise<void> }>();
  private readonly timers = new Map<string, () => void>();
  private readonly failures = new Map<string, number>();
  private open = false;

  constructor(private readonly options: QueueOptions) {}

  get depth(): number {
    return this.waiting.size;
  }

  /** How long each key that is being worked on has taken so far. */
  runningMs(): number[] {
    return [...this.running.values()].map(({ since }) => this.now() - since);
  }

  add(key: string): void {
    if (!this.open || this.waiting.has(key)) return;
    const running = this.running.get(key);
    if (running) {
      running.again = true;
      return;
    }
    this.timers.get(key)?.();
    this.timers.delete(key);
    this.waiting.set(key, this.now());
    this.options.onAdd?.();
    // Dispatch is deferred, so that all events in one read from a watch cause a single pass.
    if (this.waiting.size === 1) queueMicrotask(() => this.dispatch());
  }

  start(): void {
    this.open = true;
  }

  /** Forgets all that waits, and resolves when the work under way has ended. */
  async stop(): Promise<void> {
    this.open = false;
    this.timers.forEach((cancel) => cancel());
    for (const keys of [this.waiting, this.timers, this.failures]) keys.clear();
    await Promise.all([...this.running.values()].map(({ finished }) => finished));
  }

  private dispatch(): void {
    for (const [key, arrived] of this.waiting) {
      if (this.running.size >= this.options.concurrency) return;
      this.waiting.delete(key);
      const since = this.now();
      // The work starts only once the key is on record as running.
      const finished = Promise.resolve()
        .then(() => this.options.work(key, since - arrived))
        .then((outcome) => this.finish(key, outcome));
      this.running.set(key, { since, again: false, finished });
    }
  }

  private finish(key: string, outcome: Outcome): void {
    const { again } = this.running.get(key)!;
    this.running.delete(key);
    if (!this.open) return;
    const failures = outcome.kind === 'retry' ? (this.failures.get(key) ?? 0) + 1 : 0;
    if (failures > 0) this.failures.set(key, failures);
    else this.failures.delete(key);

    if (again) this.add(key);
    else if (outcome.kind === 'after') this.addAfter(key, outcome.ms);
    else if (outcome.kind === 'retry') this.addAfter(key, jitteredBackoffMs(BACKOFF, failures));
    this.dispatch();
  }

  private addAfter(key: string, ms: number): void {
    this.timers.set(
      key,
      this.options.clock.schedule(ms, () => this.add(key)),
    );
  }

  private now(): number {
    return this.options.clock.now().getTime();
  }
}
