import type { Informer } from '../../kube/informer';
import { storeKey, type Change, type Indexer } from '../../kube/store';

/** Someone who has read from the cache, and wants to hear when that goes out of date. */
export interface Subscriber {
  /** `version` is that of the write that caused the news, where there is one. */
  notify(version?: string): void;
}

export const BY_KEY: Indexer = { values: ({ metadata }) => [storeKey(metadata)] };
export const BY_NAMESPACE: Indexer = { values: ({ metadata }) => [metadata.namespace ?? ''] };
export const EVERYTHING: Indexer = { values: () => [''] };
/** No object changes it; like every other subscription, it fires when the kind itself comes or goes. */
export const PRESENCE: Indexer = { values: () => [] };
export const BY_CONTROLLER: Indexer = {
  values: ({ metadata }) => metadata.ownerReferences?.filter((owner) => owner.controller).map(({ uid }) => uid) ?? [],
};

/** Who has read what of one kind. Every read is a value of some index. */
export class Subscriptions {
  private readonly topics = new Map<Indexer, Map<string, Set<Subscriber>>>();

  constructor(informer: Informer) {
    informer.store.onChange((change) => this.changed(change));
    informer.onStateChange(() => {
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
      const values = [...(before ? indexer.values(before) : []), ...(after ? indexer.values(after) : [])];
      for (const value of values) byValue.get(value)?.forEach((subscriber) => subscriber.notify(version));
    }
  }
}
