import type { Pass } from '../../../runtime/pass/pass';
import { type Filter, type ForgeApi, NOUNS, type Row } from '../backend/api';
import { hasStatus } from '../backend/errors';
import type { Claims } from './claims';
import { changes, type Fields, stored } from './fields';
import type { SyncedResource, SyncedStatus } from './kind';
import type { Desired, Mapping } from './mapping';
import { SyncRefusal } from './refusal';
import { updateIfChanged } from './relations';
import { readSecret } from './secret';

/** One resource and the backend that it is routed to. */
export interface Target {
  readonly pass: Pass<SyncedResource>;
  readonly mapping: Mapping;
  readonly claims: Claims;
  readonly api: ForgeApi;
  /** The backend's identity. */
  readonly backend: string;
}

export interface Synced {
  readonly status: Partial<SyncedStatus>;
  /** Forge is still working on the object. */
  readonly busy: boolean;
}

export function forgeName({ metadata, spec }: SyncedResource): string {
  return stored(spec?.name) || metadata.name;
}

/** Finds the resource's existing object by its id, or else by its pending create request. */
export async function findOwn({ pass, mapping, claims, api, backend }: Target): Promise<Row | undefined> {
  const { forgeId, pendingCreate } = pass.status;
  if (!claims.belongsTo(pass, backend)) return undefined;
  if (forgeId) return api.get(mapping.collection, forgeId);
  return pendingCreate && (await api.find(mapping.collection, pendingCreate))[0];
}

/** Creates or updates the resource's object in Forge. All eight kinds use this function. */
export async function sync(target: Target, current: Row | undefined): Promise<Synced> {
  const { pass, mapping, api } = target;
  const resource = pass.object;
  if (current) await hold(target, current);
  const desired = await mapping.desire({
    api,
    resource,
    current,
    edited: resource.status?.observedGeneration !== resource.metadata.generation,
    secret: (name, key) => readSecret(pass, name, key),
  });
  const row = await write(target, current, desired).catch((error: unknown) => {
    if (!desired.awaits || !hasStatus(error, 400)) throw error;
    throw new SyncRefusal('Pending', `Waiting for Forge to ${desired.awaits}. ${error.message}`);
  });
  await desired.relate?.(row);
  return { status: desired.status?.(row) ?? {}, busy: mapping.isBusy?.(row) ?? false };
}

async function write(target: Target, current: Row | undefined, desired: Desired<SyncedResource>): Promise<Row> {
  const { pass, mapping, claims, api, backend } = target;
  const name = forgeName(pass.object);
  const fields: Fields = { name, description: pass.object.spec.description ?? '', ...desired.fields };
  if (current) return updateIfChanged(api, mapping.collection, current, fields);

  const scope = Object.entries(desired.scope).map(([field, id]) => [field, String(id)] as const);
  const key: Filter = { name, ...Object.fromEntries(scope) };
  return claims.withLock(JSON.stringify([backend, key]), async () => {
    const namesake = await findNamesake(target, key);
    if (!namesake) return create(target, key, fields);
    await hold(target, namesake);
    return updateIfChanged(api, mapping.collection, namesake, fields);
  });
}

async function findNamesake({ api, mapping }: Target, key: Filter): Promise<Row | undefined> {
  const rows = await api.find(mapping.collection, key);
  if (rows.length <= 1) return rows[0];
  const ids = rows.map(({ id }) => id).join(', ');
  const what = `${NOUNS[mapping.collection]} named "${key.name}"`;
  throw new SyncRefusal('Conflict', `Forge has more than one ${what} (ids ${ids}). Rename or delete all but one.`);
}

async function create(target: Target, key: Filter, fields: Fields): Promise<Row> {
  const { pass, mapping, api, backend } = target;
  // If the response is lost, this record finds the object again, even after the resource is renamed or deleted.
  pass.setStatus({ backend, forgeId: undefined, pendingCreate: key });
  await pass.checkpoint();
  const row = await api.create(`${mapping.collection}/`, changes(fields));
  await hold(target, row);
  return row;
}

/** Claims the object for this resource, and stores its id before anything else can fail. */
async function hold({ pass, mapping, claims, backend }: Target, row: Row): Promise<void> {
  if (row.pending_deletion) {
    throw new SyncRefusal(
      'Pending',
      `Waiting for Forge to finish deleting the ${NOUNS[mapping.collection]} of this name.`,
    );
  }
  const holding = pass.status.forgeId === row.id && claims.belongsTo(pass, backend);
  claims.refuseIfTaken(pass, backend, row.id, { holding });
  if (!holding || !claims.isRecorded(pass, backend)) await claims.record(pass, backend, row.id);
}
