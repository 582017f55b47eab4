import { SyncRefusal } from './refusal';
import { findOwn, type Target } from './sync';

/** Deletes the resource's object. It returns only once Forge has accepted that, or has no such object. */
export async function remove(target: Target): Promise<void> {
  const { pass, mapping, claims, api, backend } = target;
  if (!claims.belongsTo(pass, backend)) {
    const origin = pass.status.backend ?? 'a backend that was not recorded';
    throw new SyncRefusal(
      'ResolveError',
      `The object is on ${origin}, but the resource now goes to ${backend}. Route it back.`,
    );
  }
  const id = pass.status.forgeId ?? (await findOwn(target))?.id;
  if (!id) return;
  const stillWanted = claims.otherHolders(pass, backend, id).some(({ metadata }) => !metadata.deletionTimestamp);
  if (!stillWanted) await api.remove(mapping.collection, id);
}
