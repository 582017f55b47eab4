import { objectsIn } from '../../environment/graph/members';
import { DEPLOYMENT, NAMESPACE } from '../../core/builtin-types';
import { messageOf, UserError } from '../../core/errors';
import { displayName, isOfType, type KubeObject, type ResourceType } from '../../core/objects';
import { isApiError, isTransient } from '../../kube/errors';
import { applyObject } from '../../kube/ssa/apply';
import { Inventory } from '../../kube/ssa/inventory';
import { deleteObject, prune } from '../../kube/ssa/prune';
import { pollUntilDone } from '../../kube/ssa/wait';
import { findLive } from '../lookup';
import { INSTALLER, isInstalledByUs } from './holder';
import type { Installable } from './installable';
import { readInventory, writeInventory } from './inventory';
import { holdsData } from './remove';
import type { Session } from './session';
import { writeStoredOptions } from './stored-options';
import { adoptManifestFields, keptVariables, withVariables } from './takeover';

/** Applies one operator's objects, and removes those of an earlier install that this one lacks. */
export async function applyInstallable(session: Session, installable: Installable): Promise<void> {
  const { client, progress } = session;
  const objects = objectsIn([installable]);
  const earlier = (await readInventory(client, installable))?.objects ?? [];
  const isNamespace = (object: KubeObject): boolean => isOfType(object, NAMESPACE);

  progress(`${installable.name}: applying ${objects.length} objects of version ${installable.version}`);
  for (const object of objects.filter(isNamespace)) await applyWithRetries(session, installable, object);
  // Written first, so that a run that is interrupted leaves nothing unrecorded.
  await writeInventory(client, installable, [...earlier, ...objects]);
  if (installable.stored) await writeStoredOptions(session, installable, installable.stored);
  for (const object of objects.filter((each) => !isNamespace(each)))
    await applyWithRetries(session, installable, object);

  const inventory = new Inventory(earlier);
  const changes = await prune(inventory, inventory.stale(objects), {
    mayDelete: (entry) => !holdsData(entry),
    find: (entry) => findLive(client, entry),
    isOurs: isInstalledByUs,
    async delete(live) {
      await deleteObject(client, live);
      progress(`${installable.name}: removed ${displayName(live)}, which is no longer part of the install`);
    },
  });
  const retained = changes.filter(({ action }) => action === 'retained').map(({ object }) => object);
  await writeInventory(client, installable, [...retained, ...objects]);
}

/** A CRD that was just applied takes a moment to be served, and a webhook to answer. */
function applyWithRetries(session: Session, installable: Installable, object: KubeObject): Promise<void> {
  const { client } = session;
  return pollUntilDone(session, installable.name, async () => {
    try {
      const type = await client.typeOf(object);
      if (!type) return `the cluster does not serve ${object.kind} yet`;
      const desired = await mergeWithLive(session, installable, type, object);
      await applyObject({ client, type, fieldManager: INSTALLER, strict: true }, desired);
      return undefined;
    } catch (error) {
      const refusal = `${displayName(object)}: ${messageOf(error)}`;
      if (isTransient(error)) return refusal;
      throw isApiError(error) ? new UserError(refusal) : error;
    }
  });
}

async function mergeWithLive(
  { client, progress }: Session,
  { name, own }: Installable,
  type: ResourceType,
  object: KubeObject,
): Promise<KubeObject> {
  if (!own || !isOfType(object, DEPLOYMENT)) return object;
  const live = await client.find(DEPLOYMENT, object);
  if (!live) return object;
  await adoptManifestFields(client, type, live);
  const kept = keptVariables(own.operator, live, object);
  for (const variable of kept) progress(`${name}: keeping ${variable.name} as it is set in the cluster`);
  return withVariables(object, kept);
}
