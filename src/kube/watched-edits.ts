import type { KubeObject } from '../core/objects';
import { isSameJson } from './same-json';

const specOf = (object: KubeObject | undefined): unknown => (object as { spec?: unknown } | undefined)?.spec;

/**
 * A watch that was open when its CRD changed keeps dropping fields that the old schema lacks, until the server closes
 * it some seconds later. Events do not show this, so specs from a watch are kept here until a list confirms them.
 */
export class WatchedEdits {
  private readonly specs = new Map<string, unknown>();

  get areUnconfirmed(): boolean {
    return this.specs.size > 0;
  }

  note(key: string, before: KubeObject | undefined, after: KubeObject): void {
    const isEdit =
      before?.metadata.generation !== after.metadata.generation || !isSameJson(specOf(before), specOf(after));
    if (isEdit) this.specs.set(key, specOf(after));
  }

  /** Whether a reader may have acted on another spec than this one. */
  contradict(key: string, listed: KubeObject): boolean {
    return this.specs.has(key) && !isSameJson(this.specs.get(key), specOf(listed));
  }

  clear(): void {
    this.specs.clear();
  }
}
