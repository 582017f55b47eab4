import type { Index } from '../../../kube/store';
import { defineIndex } from '../../../runtime/controller';
import type { Reader } from '../../../runtime/pass/pass';
import type { Collection } from '../backend/api';
import { stored } from './fields';
import type { SyncedResource } from './kind';
import { splitQualified } from './lookup';
import type { Mapping } from './mapping';
import { isSettled } from './report';
import { forgeName } from './target';

/** Requeues a resource when one that it refers to by name becomes Ready, or changes while Ready. */
export class References {
  private readonly readyByName: ReadonlyMap<Collection, Index<SyncedResource>>;

  constructor(mappings: readonly Mapping[]) {
    const names = (resource: SyncedResource): string[] => (isSettled(resource) ? [forgeName(resource)] : []);
    this.readyByName = new Map(mappings.map(({ collection, type }) => [collection, defineIndex(type, names)]));
  }

  /** Subscribes by reading through the pass. Call it before querying Forge, so that no change is missed in between. */
  watch(pass: Reader, references: ReturnType<Mapping['references']>): void {
    for (const [collection, index] of this.readyByName) {
      for (const reference of references[collection] ?? []) {
        const name = stored(reference);
        for (const spelling of [name, splitQualified(name)?.name]) if (spelling) pass.lookup(index, spelling);
      }
    }
  }
}
