import { identityOf, type KubeObject } from '../../core/objects';

/** The objects that were applied, or are about to be, in order of first appearance. Its user stores the entries. */
export class Inventory<Entry extends KubeObject = KubeObject> {
  private readonly byIdentity = new Map<string, Entry>();

  constructor(entries: readonly Entry[] = []) {
    for (const entry of entries) this.set(entry);
  }

  get entries(): Entry[] {
    return [...this.byIdentity.values()];
  }

  get(object: KubeObject): Entry | undefined {
    return this.byIdentity.get(identityOf(object));
  }

  set(entry: Entry): void {
    this.byIdentity.set(identityOf(entry), entry);
  }

  delete(object: KubeObject): void {
    this.byIdentity.delete(identityOf(object));
  }

  /** The entries that are no longer wanted. A change of API version leaves an object the same. */
  stale(wanted: readonly KubeObject[]): Entry[] {
    const identities = new Set(wanted.map(identityOf));
    return this.entries.filter((entry) => !identities.has(identityOf(entry)));
  }
}
