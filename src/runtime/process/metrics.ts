import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Outcome } from '../pass/outcome';
import type { WorkQueue } from './queue';

type QueueState = Pick<WorkQueue, 'depth' | 'runningMs'>;

export interface ControllerMetrics {
  added(): void;
  passed(outcome: Outcome, waitedMs: number, tookMs: number): void;
}

const RESULTS = { done: 'success', after: 'requeue_after', retry: 'error', stalled: 'error' } as const;
const BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];
const CONTROLLER = ['controller'];
const QUEUE = ['name', 'controller'];

/** The runtime's own metrics, under the names that controller-runtime's dashboards query. */
export class Metrics {
  readonly registry = new Registry();
  private readonly controllers: { name: string; queue: QueueState; concurrency: number }[] = [];

  private readonly passes = this.counter('controller_runtime_reconcile_total', 'Passes, by result.', [
    'controller',
    'result',
  ]);
  private readonly errors = this.counter('controller_runtime_reconcile_errors_total', 'Failed passes.', CONTROLLER);
  private readonly stalls = this.counter(
    'controller_runtime_terminal_reconcile_errors_total',
    'Failed passes that are not retried.',
    CONTROLLER,
  );
  private readonly passTime = this.histogram(
    'controller_runtime_reconcile_time_seconds',
    'Length of a pass.',
    CONTROLLER,
  );
  private readonly adds = this.counter('workqueue_adds_total', 'Keys that were queued.', QUEUE);
  private readonly retries = this.counter('workqueue_retries_total', 'Keys that were put off until later.', QUEUE);
  private readonly waitTime = this.histogram('workqueue_queue_duration_seconds', 'Time that a key waited.', QUEUE);
  private readonly workTime = this.histogram(
    'workqueue_work_duration_seconds',
    'Time that a key was worked on.',
    QUEUE,
  );
  private readonly requests = this.counter('rest_client_requests_total', 'Requests to the API server.', [
    'code',
    'method',
    'host',
  ]);
  readonly leading = new Gauge({
    name: 'leader_election_master_status',
    help: '1 while this replica holds the Lease.',
    labelNames: ['name'],
    registers: [this.registry],
  });

  constructor() {
    this.gauge(
      'controller_runtime_active_workers',
      'Passes under way.',
      CONTROLLER,
      ({ queue }) => queue.runningMs().length,
    );
    this.gauge(
      'controller_runtime_max_concurrent_reconciles',
      'Most passes at once.',
      CONTROLLER,
      (each) => each.concurrency,
    );
    this.gauge('workqueue_depth', 'Keys that wait.', QUEUE, ({ queue }) => queue.depth);
    this.gauge('workqueue_unfinished_work_seconds', 'Summed age of the passes under way.', QUEUE, ({ queue }) =>
      queue.runningMs().reduce((sum, ms) => sum + ms / 1000, 0),
    );
    this.gauge('workqueue_longest_running_processor_seconds', 'Age of the oldest pass under way.', QUEUE, ({ queue }) =>
      queue.runningMs().reduce((most, ms) => Math.max(most, ms / 1000), 0),
    );
  }

  requested(host: string, method: string, code: number | undefined): void {
    this.requests.inc({ code: code ?? '<error>', method, host });
  }

  forController(name: string, queue: QueueState, concurrency: number): ControllerMetrics {
    this.controllers.push({ name, queue, concurrency });
    const controller = { controller: name };
    const inQueue = { name, controller: name };
    // A series that first appears at 1 would hide that increase from rate().
    for (const result of Object.values(RESULTS)) this.passes.inc({ ...controller, result }, 0);
    for (const counter of [this.errors, this.stalls]) counter.inc(controller, 0);
    for (const counter of [this.adds, this.retries]) counter.inc(inQueue, 0);
    return {
      added: () => this.adds.inc(inQueue),
      passed: ({ kind }, waitedMs, tookMs) => {
        this.passes.inc({ ...controller, result: RESULTS[kind] });
        if (RESULTS[kind] === 'error') this.errors.inc(controller);
        if (kind === 'stalled') this.stalls.inc(controller);
        if (kind === 'retry' || kind === 'after') this.retries.inc(inQueue);
        this.passTime.observe(controller, tookMs / 1000);
        this.workTime.observe(inQueue, tookMs / 1000);
        this.waitTime.observe(inQueue, waitedMs / 1000);
      },
    };
  }

  private counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  private histogram(name: string, help: string, labelNames: string[]): Histogram {
    return new Histogram({ name, help, labelNames, buckets: BUCKETS, registers: [this.registry] });
  }

  private gauge(
    name: string,
    help: string,
    labelNames: string[],
    measure: (each: Metrics['controllers'][number]) => number,
  ): void {
    const gauge: Gauge = new Gauge({
      name,
      help,
      labelNames,
      registers: [this.registry],
      collect: () =>
        this.controllers.forEach((each) => gauge.labels(...labelNames.map(() => each.name)).set(measure(each))),
    });
  }
}
