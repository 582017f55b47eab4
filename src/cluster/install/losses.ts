import { CRD, PERSISTENT_VOLUME_CLAIM } from '../../core/builtin-types';
import { UserError } from '../../core/errors';
import { displayName, groupOf, identityOf, isOfType, type KubeObject, resourceType } from '../../core/objects';
import type { Operator } from '../../definition/operator';
import type { KubeClient } from '../../kube/client';
import { controllerOf, isManagedBy, OWNER } from '../../kube/ssa/stamp';
import { findDeployments, watchedBy, watches } from '../deployments';
import { listResources, listServed, ownedTypes, withoutRepeats } from '../lookup';
import type { Installable } from './installable';

/** What a purge deletes besides the operator, in the order in which it goes. */
export interface Losses {
  readonly resources: readonly KubeObject[];
  /** What resources, present or past, leave behind by design, such as a retained database. */
  readonly leftovers: readonly KubeObject[];
  readonly crds: readonly KubeObject[];
}

/** A kind is declared before those that depend on it, so each list is in the reverse order of declaration. */
export async function operatorLosses(
  client: KubeClient,
  { name, namespace }: Installable,
  { operator, options }: NonNullable<Installable['own']>,
  installed: readonly KubeObject[],
): Promise<Losses> {
  const deployments = await findDeployments(client, operator);
  const own = deployments.find(({ metadata }) => metadata.namespace === namespace);
  const confinedTo = options.watchNamespace ? [options.watchNamespace] : own ? watchedBy(own) : [];
  const other = deployments.find((each) => each !== own);
  if (other && confinedTo.length === 0) {
    throw new UserError(`cannot purge ${name}: ${displayName(other)} still uses its resources and CRDs`);
  }

  const scopes = confinedTo.length > 0 ? confinedTo : [undefined];
  const found = await Promise.all(scopes.map((scope) => listResources(client, operator, scope)));
  const resources = found.flat().map(({ resource }) => resource);
  const stuck = resources.find(
    (resource) => resource.metadata.finalizers?.length && !(own?.status?.availableReplicas && watches(own, resource)),
  );
  if (stuck) {
    throw new UserError(
      `cannot purge ${name}: no operator runs in ${namespace} to finalize ${displayName(stuck)}. ` +
        `Run "keelson install ${operator.name}" first; nothing was deleted`,
    );
  }
  const ownObjects = new Set(installed.map(identityOf));
  const leftovers = (await Promise.all(scopes.map((scope) => retainedChildren(client, operator, scope)))).flat();
  return {
    resources: resources.reverse(),
    leftovers: leftovers.filter((object) => !ownObjects.has(identityOf(object))).reverse(),
    crds: confinedTo.length > 0 || options.crds === false ? [] : installed.filter((object) => isOfType(object, CRD)),
  };
}

async function retainedChildren(client: KubeClient, operator: Operator, namespace?: string): Promise<KubeObject[]> {
  const types = new Set(operator.kinds.flatMap((kind) => ownedTypes(operator, kind)));
  const lists = [...types]
    .filter((type) => type.namespaced || !namespace)
    .map((type) => listServed(client, type, { namespace, metadataOnly: true }));
  const isOurs = (object: KubeObject): boolean => {
    const owner = object.metadata.annotations?.[OWNER];
    if (owner === undefined) return isManagedBy(object, operator.manager);
    return operator.kinds.some(({ type }) => owner.startsWith(`${type.kind}/`));
  };
  const children = withoutRepeats((await Promise.all(lists)).flat());
  return children.filter((child) => !child.metadata.ownerReferences?.length && isOurs(child));
}

/** The resources of an upstream operator's kinds, other than those that come with one of the installs. */
export async function upstreamLosses(
  client: KubeClient,
  installed: readonly KubeObject[],
  ofAnyInstall: readonly KubeObject[],
): Promise<Losses> {
  const crds = installed.filter((object) => isOfType(object, CRD));
  const lists = crds.map(({ spec: { group, names, versions, scope } }) => {
    const apiVersion = `${group}/${versions.find(({ storage }) => storage)!.name}`;
    const type = resourceType(apiVersion, names.kind, names.plural, scope === 'Cluster' ? scope : 'Namespaced');
    return listServed(client, type, { metadataOnly: true });
  });
  const shipped = new Set(ofAnyInstall.map(identityOf));
  // Dependent objects are left out. A CertificateRequest, for example, is deleted with its Certificate.
  const follows = (object: KubeObject): boolean =>
    groupOf(controllerOf(object)?.apiVersion ?? '') === groupOf(object.apiVersion);
  const resources = (await Promise.all(lists))
    .flat()
    .filter((each) => !shipped.has(identityOf(each)) && !follows(each));
  return { resources, leftovers: [], crds };
}

/** One line for each thing that is lost, with the claims that garbage collection then takes. */
export async function describeLosses(client: KubeClient, losses: readonly Losses[]): Promise<string[]> {
  const all = (part: keyof Losses): KubeObject[] => losses.flatMap((each) => each[part]);
  const doomed = new Set([...all('resources'), ...all('leftovers')].map(({ metadata }) => metadata.uid));
  const claims = (await client.list(PERSISTENT_VOLUME_CLAIM, { metadataOnly: true })).filter(({ metadata }) =>
    metadata.ownerReferences?.some(({ uid }) => doomed.has(uid)),
  );
  return [
    ...all('resources').map(displayName),
    ...all('leftovers').map((object) => `${displayName(object)} (otherwise retained)`),
    ...claims.map((claim) => `${displayName(claim)} (with its data)`),
    ...all('crds').map(displayName),
  ];
}
