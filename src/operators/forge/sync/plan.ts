import type { Row } from '../backend/api';
import type { SyncedResource } from './kind';
import type { Desired } from './mapping';
import { readSecret } from './secret';
import { forgeName, type Target } from './target';

/** What the resource's object should be, with its name and description among the fields. */
export async function plan({ pass, mapping, api }: Target, current: Row | undefined): Promise<Desired<SyncedResource>> {
  const { object: resource } = pass;
  const { spec, status, metadata } = resource;
  const desired = await mapping.desire({
    api,
    resource,
    current,
    edited: status?.observedGeneration !== metadata.generation || status?.forgeId !== current?.id,
    secret: (name, key) => readSecret(pass, name, key),
  });
  return { ...desired, fields: { name: forgeName(resource), description: spec.description ?? '', ...desired.fields } };
}
