/** Lets a number of tasks run at once, and the rest in the order in which they came. */
export class Semaphore {
  private running = 0;
  private readonly queue: { admit(): void; refuse(error: Error): void }[] = [];

  constructor(private readonly size: number) {}

  get idle(): boolean {
    return this.running === 0;
  }

  async use<T>(task: () => Promise<T>): Promise<T> {
    if (this.running < this.size) this.running++;
    else await new Promise<void>((admit, refuse) => this.queue.push({ admit, refuse }));
    try {
      return await task();
    } finally {
      const next = this.queue.shift();
      if (next) next.admit();
      else this.running--;
    }
  }

  /** Fails every task that has not begun. */
  rejectQueued(error: Error): void {
    for (const { refuse } of this.queue.splice(0)) refuse(error);
  }
}
