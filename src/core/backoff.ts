import { setTimeout as sleep } from 'node:timers/promises';

export interface Backoff {
  readonly firstMs: number;
  readonly longestMs: number;
}

/** Keeps the factor finite, since zero times infinity is not a number. */
const MAX_DOUBLINGS = 40;

/** The delay after this many failures in a row. It doubles with each one. */
export function backoffMs({ firstMs, longestMs }: Backoff, failures: number): number {
  return Math.min(firstMs * 2 ** Math.min(failures - 1, MAX_DOUBLINGS), longestMs);
}

/** The same with up to a quarter taken off at random, so that retries spread out. */
export function jitteredBackoffMs(backoff: Backoff, failures: number, random = Math.random()): number {
  return backoffMs(backoff, failures) * (1 - random / 4);
}

/** A fraction of the time that a failure has lasted. It needs no counter, so it survives a restart. */
export function elapsedBackoffMs({ firstMs, longestMs }: Backoff, elapsedMs: number, fraction: number): number {
  return Math.min(Math.max(firstMs, elapsedMs * fraction), longestMs);
}

/** Waits, and ends early without an error when the signal is aborted. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => undefined);
}
