import { objectsIn } from '../../environment/graph/members';
import { CRD, DEPLOYMENT } from '../../core/builtin-types';
import { UserError } from '../../core/errors';
import { displayName, identityOf, isOfType, type KubeObject } from '../../core/objects';
import { deleteObject } from '../../kube/ssa/prune';
import { findDeployments, watchedBy } from '../deployments';
import { findLive, ifAllowed, withoutRepeats } from '../lookup';
import { surveyUpstream, type UpstreamSurvey } from '../upstream-survey';
import { dropEventFinalizers } from './finalizers';
import { holderOf, isInstalledByUs } from './holder';
import type { Installable } from './installable';
import { inventoryObject, readInventory } from './inventory';
import { describeLosses, type Losses, operatorLosses, upstreamLosses } from './losses';
import { otherManager } from './preflight';
import { holdsData, removeAndWait } from './remove';
import type { Session } from './session';
import { deleteStoredOptions } from './stored-options';

export interface UninstallSession extends Session {
  /** Setting this makes it a purge. It receives what would be lost, and nothing is deleted unless it returns true. */
  readonly confirmPurge?: (losses: readonly string[]) => Promise<boolean>;
}

export interface Removal {
  readonly name: string;
  readonly result: 'removed' | 'not installed' | 'kept';
  /** Why it was kept. */
  readonly cause?: string;
}

interface Found {
  readonly installable: Installable;
  /** As they are stored, in the order in which they were applied. */
  readonly objects: readonly KubeObject[];
  /** Why this call must not remove it. */
  readonly other?: string;
  /** The controller of a second install of an upstream operator, which uses the same CRDs. */
  readonly duplicate?: KubeObject;
}

/** Removes operators, dependants first. Namespaces always stay; CRDs and resources do unless it is a purge. */
export async function uninstallAll(
  session: UninstallSession,
  installables: readonly Installable[],
): Promise<Removal[]> {
  const { client, confirmPurge } = session;
  const survey = surveyUpstream(client);
  const found = await Promise.all(installables.toReversed().map((installable) => find(session, installable, survey)));
  const kept = new Map<Found, string>();
  const losses = new Map<Found, Losses>();
  for (const each of found) {
    const cause = session.force ? each.other : await reasonToKeep(session, each, found, [...kept.keys()]);
    if (cause) kept.set(each, cause);
    else if (confirmPurge && each.duplicate)
      throw new UserError(
        `cannot purge ${each.installable.name}: ${displayName(each.duplicate)} still uses its resources and CRDs; nothing was deleted`,
      );
    else if (confirmPurge) losses.set(each, await lossesOf(session, each, found));
  }
  const lost = confirmPurge ? await describeLosses(client, [...losses.values()]) : [];
  if (lost.length > 0 && !(await confirmPurge!(lost)))
    throw new UserError('the purge was not confirmed; nothing was deleted');

  const removals: Removal[] = [];
  for (const each of found) {
    const { name } = each.installable;
    if (losses.has(each)) await purge(session, name, losses.get(each)!);
    if (kept.has(each)) removals.push({ name, result: 'kept', cause: kept.get(each) });
    else {
      const purged = Object.values(losses.get(each) ?? {}).flat().length > 0;
      removals.push({ name, result: (await removeOperator(session, each)) || purged ? 'removed' : 'not installed' });
    }
  }
  return removals;
}

/** Says why an operator stays: someone else manages it, or a resource or another upstream operator still needs it. */
async function reasonToKeep(
  session: UninstallSession,
  one: Found,
  all: readonly Found[],
  kept: readonly Found[],
): Promise<string | undefined> {
  const { upstream } = one.installable;
  if (one.other || !upstream) return one.other;
  const dependant = kept.find(({ installable }) => installable.upstream?.requires.includes(upstream.name));
  if (dependant) return `${dependant.installable.name} still needs it`;
  const [user] = session.confirmPurge ? [] : (await lossesOf(session, one, all)).resources;
  return user && `${displayName(user)} still needs it`;
}

async function find(session: UninstallSession, installable: Installable, survey: UpstreamSurvey): Promise<Found> {
  const { client, force } = session;
  const { own, upstream, namespace } = installable;
  const described = objectsIn([installable]);
  const inventory = await readInventory(client, installable);
  const running = (own && !inventory && (await ifAllowed(findDeployments(client, own.operator)))) || [];
  // A chart names the Deployment after its release.
  const here = running.filter(({ metadata }) => metadata.namespace === namespace);
  const named = withoutRepeats([...described, ...here, ...(inventory?.objects ?? [])]);
  const live = (await Promise.all(named.map((object) => findLive(client, object)))).filter(
    (each) => each !== undefined,
  );
  const recorded = new Set(inventory?.objects.map(identityOf));
  const expected = new Set(described.map(identityOf));
  // One of our own with no inventory came from a manifest, whose objects are derived from this call's options.
  const fromManifest = own !== undefined && !inventory;
  const belongs = (object: KubeObject): boolean => {
    if (inventory) return recorded.has(identityOf(object)) && isInstalledByUs(object);
    return force === true || (fromManifest ? !holderOf(object) : isInstalledByUs(object));
  };
  const foreignCrds = fromManifest ? [] : live.filter((object) => isOfType(object, CRD) && !isInstalledByUs(object));
  const objects = live.filter((object) => belongs(object) || (holdsData(object) && expected.has(identityOf(object))));
  const [unpurgeable] = upstream && session.confirmPurge ? foreignCrds : [];
  const other =
    (inventory ? undefined : await elsewhere(session, installable, running, survey)) ??
    (unpurgeable && `${displayName(unpurgeable)} was not installed by "keelson install"`);
  const controllers = upstream ? (await survey(upstream.name)).controllers : [];
  return {
    installable,
    // An upstream operator's CRDs also tell which resources still need it, whoever installed them.
    objects: upstream ? objects : objects.filter((object) => !foreignCrds.includes(object)),
    other,
    duplicate: controllers.find((each) => !expected.has(identityOf(each))),
  };
}

/** Says why this call must not remove the install that it found. Another install's ClusterRoles have the same names. */
async function elsewhere(
  { client, force }: Session,
  installable: Installable,
  running: readonly KubeObject[],
  survey: UpstreamSurvey,
): Promise<string | undefined> {
  const here = running.find(({ metadata }) => metadata.namespace === installable.namespace);
  if (!here && running[0]) return `it runs as ${displayName(running[0])}; name that namespace with --namespace`;
  if (force) return undefined;
  const holder = here && holderOf(here);
  return holder ? `${displayName(here)} is managed by ${holder}` : otherManager(client, installable, survey);
}

function lossesOf({ client }: Session, { installable, objects }: Found, all: readonly Found[]): Promise<Losses> {
  if (installable.own) return operatorLosses(client, installable, installable.own, objects);
  return upstreamLosses(
    client,
    objects,
    all.flatMap((each) => each.objects),
  );
}

/** Deletes one kind at a time while the operator still runs, because a kind's finalizers may need the later kinds. */
async function purge(session: Session, name: string, { resources, leftovers, crds }: Losses): Promise<void> {
  for (const objects of [resources, leftovers, crds]) {
    for (const kind of new Set(objects.map((object) => object.kind))) {
      const stage = objects.filter((object) => object.kind === kind);
      session.progress(`${name}: deleting ${stage.length} of kind ${kind}`);
      await removeAndWait(session, name, stage);
    }
  }
}

/** Returns false if there was nothing to remove. The inventory goes last, so an interrupted run can be repeated. */
async function removeOperator(session: Session, { installable, objects }: Found): Promise<boolean> {
  const removable = objects.filter((object) => !holdsData(object));
  await removeAndWait(session, installable.name, removable.reverse());
  if (installable.own) {
    // The operator has lost its permissions by now, so a pod that is still stopping cannot put them back.
    const { operator, options } = installable.own;
    const deployment = objects.find((object) => isOfType(object, DEPLOYMENT));
    const given = options.watchNamespace ? [options.watchNamespace] : [];
    await dropEventFinalizers(session, operator, deployment ? watchedBy(deployment) : given);
  }
  await deleteStoredOptions(session.client, installable);
  const inventory = await findLive(session.client, inventoryObject(installable));
  if (inventory) await deleteObject(session.client, inventory);
  return removable.length > 0;
}
