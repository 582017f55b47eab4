import { z } from 'zod';
import { CONFIG_MAP } from '../../core/builtin-types';
import { UserError } from '../../core/errors';
import { displayName, type KubeObject } from '../../core/objects';
import type { KubeClient } from '../../kube/client';
import { withoutRepeats } from '../lookup';
import { INSTALLER } from './holder';
import type { Installable } from './installable';
import type { Place } from './session';

/** What `keelson install` has put in, so that a later run can remove it whatever options that run is given. */
export interface StoredInventory {
  readonly version: string;
  /** Names alone. */
  readonly objects: readonly KubeObject[];
}

const KEY = 'inventory.json';

const metadata = z.object({ name: z.string(), namespace: z.string().optional() });
const schema = z.object({
  version: z.string(),
  objects: z.array(z.object({ apiVersion: z.string(), kind: z.string(), metadata })),
});

export function inventoryObject({ name, namespace }: Place): KubeObject {
  return {
    apiVersion: CONFIG_MAP.apiVersion,
    kind: CONFIG_MAP.kind,
    metadata: { name: `${name}-inventory`, namespace },
  };
}

export async function readInventory(client: KubeClient, place: Place): Promise<StoredInventory | undefined> {
  const stored = await client.find(CONFIG_MAP, inventoryObject(place));
  try {
    return stored && schema.parse(JSON.parse(stored.data?.[KEY] ?? ''));
  } catch {
    throw new UserError(
      `${displayName(stored!)} is damaged. Delete it, and run "keelson install" to have it rewritten`,
    );
  }
}

export async function writeInventory(
  client: KubeClient,
  installable: Installable,
  objects: readonly KubeObject[],
): Promise<void> {
  // Parsing drops all but the names.
  const inventory = schema.parse({ version: installable.version, objects: withoutRepeats(objects) });
  const stored = { ...inventoryObject(installable), data: { [KEY]: JSON.stringify(inventory) } };
  await client.apply(CONFIG_MAP, stored, { fieldManager: INSTALLER });
}
