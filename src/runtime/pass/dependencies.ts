import type { KubeObject } from '../../core/objects';
import type { KubeClient } from '../../kube/client';
import type { Informer } from '../../kube/informer';
import type { Source, Sources } from '../cache/cache';
import type { Logger } from '../process/log';
import type { Tracker } from '../cache/reader';

/** What the controller loop lends to one pass. */
export interface PassDependencies {
  readonly client: KubeClient;
  readonly manager: string;
  readonly sources: Sources;
  readonly served: Source;
  readonly owned: readonly Source[];
  readonly log: Logger;
  readonly now: Date;
  readonly signal: AbortSignal;
  /** This process's first pass over the object, begun while more objects waited than there are workers. */
  readonly isFirstInBacklog: boolean;
  readonly track: Tracker;
  /** Caches the answer to a write, which then brings no further pass for its writer. Returns its cached form. */
  wrote<T extends KubeObject>(informer: Informer, stored: T): T;
}
