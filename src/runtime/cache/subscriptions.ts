import type { Informer } from '../../kube/informer';
import { indexValues, storeKey, type Change, type Indexer } from '../../kube/store';

/** A reader of the cache that is notified when what it read changes. */
export interface Subscriber {
  /** `version` is the resource version of the write that caused the change, if there is one. */
  notify(version?: string): void;
}

export const BY_KEY: Indexer = { values: ({ metadata }) => [storeKey(metadata)] };
export const BY_NAMESPACE: Indexer = { values: ({ metadata }) => [metadata.namespace ?? ''] };
export const EVERYTHING: Indexer = { values: () => [''] };
/** This index matches no object, so its subscribers fire only when the kind is installed or removed. */
export const PRESENCE: Indexer = { values: () => [] };
export const BY_CONTROLLER: Indexer = {
  values: ({ metadata }) => metadata.ownerReferences?.filter((owner) => owner.controller).map(({ uid }) => uid) ?? [],
};

/** Tracks the reads of one kind. Each read is recorded as a value of an index. */
export class Subscriptions {
  private readonly topics = new Map<Indexer, Map<string, Set<Subscriber>>>();

  constructor(informer: Informer) {
    informer.store.onChange((change) => this.changed(change));
    let wasInstalled: boolean | undefined;
    informer.onStateChange(() => {
      // A passing outage changes nothing that was read. The passes that it held up are resumed by their controller.
      const { isInstalled, isAbsent } = informer;
      if ((!isInstalled && !isAbsent) || isInstalled === wasInstalled) return;
      wasInstalled = isInstalled;
      for (const byValue of this.topics.values()) {
        for (const subscribers of byValue.values()) subscribers.forEach((subscriber) => subscriber.notify());
      }
    });
  }

  /** Returns the function that ends the subscription. */
  subscribe(indexer: Indexer, value: string, subscriber: Subscriber): () => void {
    const byValue = this.topics.get(indexer) ?? new Map<string, Set<Subscriber>>();
    const subscribers = byValue.get(value) ?? new Set();
    this.topics.set(indexer, byValue.set(value, subscribers.add(subscriber)));
    return () => {
      if (subscribers.delete(subscriber) && subscribers.size === 0) byValue.delete(value);
    };
  }

  private changed({ before, after, version }: Change): void {
    for (const [indexer, byValue] of this.topics) {
      const values = [...indexValues(indexer, before), ...indexValues(indexer, after)];
      for (const value of values) byValue.get(value)?.forEach((subscriber) => subscriber.notify(version));
    }
  }
}
