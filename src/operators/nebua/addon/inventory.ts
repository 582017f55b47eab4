import { CRD } from '../../../core/builtin-types';
import { groupOf, isOfType, type KubeObject } from '../../../core/objects';
import { Inventory } from '../../../kube/ssa/inventory';
import { inDeletionOrder } from '../../../kube/ssa/order';
import { prune } from '../../../kube/ssa/prune';
import { ADDON_LABEL } from './declaration';
import type { Installer } from './installer';
import { DATA_KINDS } from './data-kinds';
import type { InventoryEntry, NebuaAddon } from './schema';

const PRUNE = 'platform.nebua.io/prune';

type Entry = KubeObject & Pick<InventoryEntry, 'ownership' | 'retained'>;

/** An add-on's inventory as its status stores it, with the add-on's rules for pruning. */
export class AddonInventory {
  private readonly inventory: Inventory<Entry>;

  constructor(private readonly addon: NebuaAddon) {
    const stored = addon.status?.inventory ?? [];
    this.inventory = new Inventory(
      stored.map(({ namespace, name, ...entry }) => ({ ...entry, metadata: { namespace, name } })),
    );
  }

  get entries(): InventoryEntry[] {
    return this.inventory.entries.map(({ metadata: { namespace, name }, ...entry }) => ({ ...entry, namespace, name }));
  }

  entryOf(object: KubeObject): Entry | undefined {
    return this.inventory.get(object);
  }

  record({ apiVersion, kind, metadata: { namespace, name } }: KubeObject, ownership: string | undefined): void {
    this.inventory.set({ apiVersion, kind, metadata: { namespace, name }, ownership });
  }

  /** Deletes what is not wanted. What may not be deleted stays listed, as retained. */
  async prune(installer: Installer, wanted: readonly KubeObject[]): Promise<void> {
    const { inventory, addon } = this;
    const changes = await prune(inventory, inDeletionOrder(inventory.stale(wanted)), {
      mayDelete: (entry) => this.mayDelete(entry),
      find: (entry) => installer.find(entry),
      isOurs: ({ metadata }) => metadata.labels?.[ADDON_LABEL] === addon.metadata.name,
      mustKeep: (live) => live.metadata.annotations?.[PRUNE] === 'false' || this.holdsListed(live),
      delete: (live) => installer.delete(live),
    });
    for (const { action, object } of changes) if (action === 'retained') inventory.set({ ...object, retained: true });
  }

  /** Whether its deletion would take along something that is still wanted or kept. */
  private holdsListed(live: KubeObject): boolean {
    if (live.kind === 'Namespace') return this.entries.some(({ namespace }) => namespace === live.metadata.name);
    if (!isOfType(live, CRD)) return false;
    const { group, names } = live.spec;
    return this.entries.some(({ apiVersion, kind }) => groupOf(apiVersion) === group && kind === names.kind);
  }

  private mayDelete({ kind }: KubeObject): boolean {
    const { enabled, dataKinds = [] } = this.addon.spec.prune;
    const dataKind = DATA_KINDS.find((candidate) => candidate === kind);
    return enabled && (!dataKind || dataKinds.includes(dataKind));
  }
}
