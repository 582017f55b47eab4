import type { KubeObject } from '../../core/objects';
import type { KubeClient } from '../client';
import type { Change, ChangeSet } from './change-set';
import type { Inventory } from './inventory';

export interface PrunePolicy {
  /** False keeps the object without reading it. */
  mayDelete(entry: KubeObject): boolean;
  find(entry: KubeObject): Promise<KubeObject | undefined>;
  /** False if someone else has taken the object over. */
  isOurs(live: KubeObject): boolean;
  /** Asked after the objects before it have left the inventory. */
  mustKeep?(live: KubeObject): boolean;
  delete(live: KubeObject): Promise<void>;
}

/** Deletes stale objects in the given order. All but the retained ones leave the inventory. */
export async function prune(
  inventory: Inventory,
  stale: readonly KubeObject[],
  policy: PrunePolicy,
): Promise<ChangeSet> {
  const changes: Change[] = [];
  for (const object of stale) {
    const action = await pruneObject(object, policy);
    if (action !== 'retained') inventory.delete(object);
    changes.push({ action, object });
  }
  return changes;
}

async function pruneObject(entry: KubeObject, policy: PrunePolicy): Promise<Change['action']> {
  if (!policy.mayDelete(entry)) return 'retained';
  const live = await policy.find(entry);
  if (!live || !policy.isOurs(live)) return 'skipped';
  if (policy.mustKeep?.(live)) return 'retained';
  if (!live.metadata.deletionTimestamp) await policy.delete(live);
  return 'deleted';
}

/** Deletes this exact object, never a later one with the same name. */
export async function deleteObject(client: KubeClient, live: KubeObject): Promise<void> {
  const type = await client.typeOf(live);
  if (type) await client.delete(type, live, { preconditions: { uid: live.metadata.uid } });
}
