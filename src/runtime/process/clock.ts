export interface Clock {
  now(): Date;
  /** Calls back once after the delay, unless the function that it returns is called first. */
  schedule(ms: number, callback: () => void): () => void;
}

/** Node fires a longer timer at once. A pass that comes early merely asks for the rest of its delay. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => new Date(),
  schedule(ms, callback) {
    const timer = setTimeout(callback, Math.min(Math.max(ms, 0), LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  },
};
