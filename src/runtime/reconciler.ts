import type { Registry } from 'prom-client';
import type { OperatorIdentity } from '../core/operator/identity';
import type { ResourceType } from '../core/objects';
import type { Settings, SettingValues } from '../core/operator/settings';
import type { KubeClient } from '../kube/client';
import type { ObjectRef } from '../kube/paths';
import type { Clock } from './process/clock';
import type { Controller, Projection } from './controller';
import type { Logger } from './process/log';
import type { Reader } from './pass/pass';

/** What the controllers of one running operator share. */
export interface OperatorContext<S extends Settings = Settings> {
  readonly settings: SettingValues<S>;
  /** The namespace that the operator runs in. */
  readonly namespace: string;
  /** Empty where all are watched. */
  readonly watchedNamespaces: readonly string[];
  /** It refuses to write unless this replica leads. */
  readonly client: KubeClient;
  /** For tasks and metrics, once the setup has returned. Reading here wakes nothing, and during an outage it gives the last known state. */
  readonly cache: Reader;
  readonly clock: Clock;
  readonly log: Logger;
  /** Register prom-client metrics here to have them served. */
  readonly metrics: Registry;
  /** Asks for a pass over one object of a served kind or, given none, over all of them. */
  wake(type: ResourceType, ref?: ObjectRef): void;
}

/** Recurring work that only the leader does, once the caches have synced. A failure is logged. */
export interface Task {
  readonly name: string;
  /** The pause between the end of one run and the start of the next. */
  readonly everyMs: number;
  run(signal: AbortSignal): void | Promise<void>;
}

export interface Parts {
  readonly controllers: readonly Controller[];
  readonly tasks?: readonly Task[];
  readonly projections?: readonly Projection[];
}

export interface Reconciler<S extends Settings = Settings> {
  readonly identity: OperatorIdentity<S>;
  setup(operator: OperatorContext<S>): Parts;
}

/** What an operator's `main.ts` exports by default. Give a function where controllers need settings or shared state. */
export function defineReconciler<S extends Settings>(
  identity: OperatorIdentity<S>,
  parts: readonly Controller[] | ((operator: OperatorContext<S>) => Parts),
): Reconciler<S> {
  return { identity, setup: typeof parts === 'function' ? parts : () => ({ controllers: parts }) };
}
