import { NOUNS, type Row } from '../backend/api';
import { Preview } from '../backend/preview';
import { plan } from '../sync/plan';
import { firstFew, SyncRefusal } from '../sync/refusal';
import { updateIfChanged } from '../sync/relations';
import type { Target } from '../sync/target';

/** Throws unless the resource's adoption policy lets it take over this object. It writes nothing to Forge. */
export async function checkAdoption(target: Target, row: Row): Promise<void> {
  const { pass, mapping, claims, backend } = target;
  const { adoptionPolicy = 'IfUnchanged' } = pass.object.spec;
  if (adoptionPolicy === 'Overwrite') return;
  const differences = adoptionPolicy === 'Never' ? undefined : await differencesFrom(target, row);
  if (differences?.length === 0) return;

  // An id on another backend is kept, so that the resource can be routed back to its object there.
  if (claims.belongsTo(pass, backend)) claims.release(pass);
  const exists = `Forge already has the ${NOUNS[mapping.collection]} "${String(row.name)}" (id ${row.id})`;
  if (!differences) {
    const remedy = 'Choose another spec.name, or another policy.';
    throw new SyncRefusal('AdoptionRefused', `${exists}, and spec.adoptionPolicy is Never. ${remedy}`);
  }
  const secrets = mapping.collection === 'credentials' ? ' Secret inputs cannot be read, so they always differ.' : '';
  const remedy = 'Make the spec match it, set spec.adoptionPolicy to Overwrite, or choose another spec.name.';
  throw new SyncRefusal(
    'AdoptionRefused',
    `${exists}. Adopting it would ${firstFew(differences, '; ')}.${secrets} ${remedy}`,
  );
}

/** The writes that a sync would make. */
async function differencesFrom(target: Target, row: Row): Promise<string[]> {
  const { collection } = target.mapping;
  const api = new Preview(target.api);
  api.remember(collection, [row]);
  const { fields, relate } = await plan({ ...target, api }, row);
  const updated = await updateIfChanged(api, collection, row, fields);
  await relate?.(updated);
  return api.writes;
}
