import { definedGroupKind, groupKindOf } from '../../environment/graph/known-types';
import { objectsIn } from '../../environment/graph/members';
import { CRD, DEPLOYMENT } from '../../core/builtin-types';
import { UserError } from '../../core/errors';
import { displayName, identityOf, type KubeObject } from '../../core/objects';
import { isOlderVersion } from '../../core/versions';
import type { Operator } from '../../definition/operator';
import type { KubeClient } from '../../kube/client';
import { findDeployments, watchedBy } from '../deployments';
import { findLive, ifAllowed } from '../lookup';
import { otherInstall, type UpstreamSurvey } from '../upstream-survey';
import { holderOf, isInstalledByUs } from './holder';
import type { Installable } from './installable';
import { readInventory } from './inventory';

/** The checks that run before anything is written. */

/** Says who else manages this operator, if anyone does. */
export async function otherManager(
  client: KubeClient,
  installable: Installable,
  survey: UpstreamSurvey,
): Promise<string | undefined> {
  if (installable.upstream) return otherInstall(await survey(installable.upstream.name), isInstalledByUs);
  const telling = [DEPLOYMENT, CRD].flatMap((type) =>
    objectsIn([installable]).filter(({ kind }) => kind === type.kind),
  );
  for (const object of telling) {
    // Our own manifest, or the original's, is taken over.
    const live = await findLive(client, object);
    const holder = live && holderOf(live);
    if (holder) return `${displayName(live)} is managed by ${holder}`;
  }
  return undefined;
}

async function downgrade(client: KubeClient, installable: Installable): Promise<string | undefined> {
  const installed = (await readInventory(client, installable))?.version;
  if (!installed || !isOlderVersion(installable.version, installed)) return undefined;
  return `${installed} is installed, and the CRDs of ${installable.version} may drop fields that are stored`;
}

/**
 * Names another Deployment of the operator that would reconcile the same resources as the one that `isWanted` matches.
 */
export async function findDuplicate(
  client: KubeClient,
  operator: Operator,
  watchNamespace: string | undefined,
  isWanted: (live: KubeObject) => boolean,
): Promise<string | undefined> {
  const other = (await ifAllowed(findDeployments(client, operator)))?.find((live) => {
    const watched = watchedBy(live);
    return !isWanted(live) && (!watchNamespace || watched.length === 0 || watched.includes(watchNamespace));
  });
  return other && `it already runs as ${displayName(other)}, and two would work on the same resources`;
}

async function duplicate(client: KubeClient, installable: Installable): Promise<string | undefined> {
  const { own } = installable;
  const wanted = new Set(objectsIn([installable]).map(identityOf));
  return own && findDuplicate(client, own.operator, own.options.watchNamespace, (live) => wanted.has(identityOf(live)));
}

export function refusal(name: string, conflict: string): UserError {
  return new UserError(`cannot install ${name}: ${conflict}. Give --force to install anyway`);
}

/** Throws if the install would undo or conflict with another install. */
export async function refuseConflicts(
  client: KubeClient,
  installable: Installable,
  survey: UpstreamSurvey,
): Promise<void> {
  for (const check of [otherManager, duplicate, downgrade]) {
    const conflict = await check(client, installable, survey);
    if (conflict) throw refusal(installable.name, conflict);
  }
}

/** Throws for a kind, such as ServiceMonitor, that neither the cluster nor one of the CRDs to come provides. */
export async function refuseUnservedKinds(client: KubeClient, installables: readonly Installable[]): Promise<void> {
  const objects = objectsIn(installables);
  const defined = new Set(objects.map(definedGroupKind));
  for (const [groupKind, object] of new Map(objects.map((each) => [groupKindOf(each), each]))) {
    if (defined.has(groupKind) || (await client.typeOf(object))) continue;
    throw new UserError(
      `the cluster does not serve ${object.kind} at ${object.apiVersion}, which ${displayName(object)} needs. ` +
        'Install its CRD first; nothing was changed',
    );
  }
}
