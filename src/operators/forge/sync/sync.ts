import { type Filter, NOUNS, type Row } from '../backend/api';
import { hasStatus } from '../backend/errors';
import { installationOf } from '../backend/installation';
import { checkAdoption } from '../ownership/adoption';
import { originOf } from '../ownership/origin';
import { changes, type Fields, sameJson } from './fields';
import type { SyncedResource, SyncedStatus } from './kind';
import type { Desired } from './mapping';
import { plan } from './plan';
import { SyncRefusal } from './refusal';
import { updateIfChanged } from './relations';
import { forgeName, type Target } from './target';

/** The answers after which Forge has certainly created nothing. */
const REFUSALS = [400, 401, 403, 404, 405, 409, 429];

export interface Synced {
  readonly status: Partial<SyncedStatus>;
  /** Forge is still working on the object. */
  readonly busy: boolean;
}

interface Written {
  readonly row: Row;
  readonly desired: Desired<SyncedResource>;
}

/** Finds the resource's existing object by its id, or else by its pending create request. */
export async function findOwn({ pass, mapping, claims, api, backend }: Target): Promise<Row | undefined> {
  const { forgeId, pendingCreate } = pass.status;
  if (!claims.belongsTo(pass, backend)) return undefined;
  if (!forgeId) return pendingCreate && (await api.find(mapping.collection, pendingCreate))[0];
  const row = await api.get(mapping.collection, forgeId);
  return row && claims.holds(pass, backend, row) ? row : undefined;
}

/** Creates or updates the resource's object in Forge. All eight kinds use this function. */
export async function sync(target: Target, current: Row | undefined): Promise<Synced> {
  if (current) await hold(target, current);
  const { row, desired } = await (current ? update(target, current) : acquire(target));
  await desired.relate?.(row);
  return { status: desired.status?.(row) ?? {}, busy: target.mapping.isBusy?.(row) ?? false };
}

async function update(target: Target, current: Row): Promise<Written> {
  const desired = await plan(target, current);
  return written(desired, updateIfChanged(target.api, target.mapping.collection, current, desired.fields));
}

async function written(desired: Desired<SyncedResource>, write: Promise<Row>): Promise<Written> {
  try {
    return { desired, row: await write };
  } catch (error) {
    if (!desired.awaits || !hasStatus(error, 400)) throw error;
    throw new SyncRefusal('Pending', `Waiting for Forge to ${desired.awaits}. ${error.message}`);
  }
}

/** Gets an object for a resource that has none: a new one, its predecessor's, or one that it adopts. */
async function acquire(target: Target): Promise<Written> {
  const { pass, claims, backend } = target;
  const desired = await plan(target, undefined);
  const scope = Object.entries(desired.scope).map(([field, id]) => [field, String(id)] as const);
  const key: Filter = { name: forgeName(pass.object), ...Object.fromEntries(scope) };
  return claims.withLock(JSON.stringify([installationOf(backend), key]), async () => {
    const namesake = await findNamesake(target, key);
    if (!namesake) return written(desired, create(target, key, desired.fields));
    refuseUnavailable(target, namesake);
    const [predecessor] = claims.otherHolders(pass, backend, namesake);
    if (predecessor || isRequested(target, key)) {
      await claims.record(pass, backend, namesake, predecessor ? originOf(predecessor) : 'Created');
      return update(target, namesake);
    }
    await checkAdoption(target, namesake);
    // The id is recorded last, so that an adoption which Forge refuses gives the resource no hold on the object.
    const adopted = await update(target, namesake);
    await claims.record(pass, backend, namesake, 'Adopted');
    return adopted;
  });
}

async function findNamesake({ api, mapping }: Target, key: Filter): Promise<Row | undefined> {
  const rows = await api.find(mapping.collection, key);
  if (rows.length <= 1) return rows[0];
  const ids = rows.map(({ id }) => id).join(', ');
  const what = `${NOUNS[mapping.collection]} named "${key.name}"`;
  throw new SyncRefusal('Conflict', `Forge has more than one ${what} (ids ${ids}). Rename or delete all but one.`);
}

/** Whether an earlier request to create this object is still unanswered. */
function isRequested({ pass, claims, backend }: Target, key: Filter): boolean {
  const { pendingCreate } = pass.status;
  return pendingCreate !== undefined && claims.belongsTo(pass, backend) && sameJson(key, pendingCreate);
}

async function create(target: Target, key: Filter, fields: Fields): Promise<Row> {
  const { pass, mapping, claims, api, backend } = target;
  const isRepeat = isRequested(target, key);
  // If the response is lost, this record finds the object again, even after the resource is renamed or deleted.
  claims.release(pass);
  pass.setStatus({ backend, pendingCreate: key });
  await pass.checkpoint();
  const row = await api.create(`${mapping.collection}/`, changes(fields)).catch(async (error: unknown) => {
    // After a refusal, whatever appears under this name is someone else's, unless the earlier request has just made it.
    if (hasStatus(error, ...REFUSALS) && !(isRepeat && (await findNamesake(target, key)))) claims.release(pass);
    throw error;
  });
  await claims.record(pass, backend, row, 'Created');
  return row;
}

/** Confirms the resource's claim on its object, and stores it before anything else can fail. */
async function hold(target: Target, row: Row): Promise<void> {
  const { pass, claims, backend } = target;
  refuseUnavailable(target, row);
  if (!pass.status.forgeId) await claims.record(pass, backend, row, 'Created');
  else if (!claims.isRecorded(pass, backend)) await claims.record(pass, backend, row, originOf(pass.object));
}

function refuseUnavailable({ pass, mapping, claims, backend }: Target, row: Row): void {
  if (row.pending_deletion) {
    throw new SyncRefusal(
      'Pending',
      `Waiting for Forge to finish deleting the ${NOUNS[mapping.collection]} of this name.`,
    );
  }
  const unsupported = mapping.unsupported?.(row);
  if (unsupported) {
    // An inherited id would make the object count as our own when its organisation is deleted.
    if (claims.belongsTo(pass, backend)) claims.release(pass);
    throw new SyncRefusal('Unsupported', unsupported);
  }
  claims.refuseIfTaken(pass, backend, row);
}
