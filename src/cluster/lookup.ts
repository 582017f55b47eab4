import { DAEMON_SET, DEPLOYMENT, STATEFUL_SET } from '../core/builtin-types';
import { type AnyObject, type CustomResource, identityOf, type KubeObject, type ResourceType } from '../core/objects';
import type { Kind } from '../definition/kind';
import type { Operator } from '../definition/operator';
import type { KubeClient, ListOptions } from '../kube/client';
import { ifFound, isApiError } from '../kube/errors';

/** The stored object of that kind and name. Returns nothing if it, or its kind, does not exist. */
export async function findLive(client: KubeClient, object: KubeObject): Promise<AnyObject | undefined> {
  const type = await client.typeOf(object);
  return type && client.find(type, object);
}

/** A kind that the cluster lacks has no objects. */
export async function listServed<T extends KubeObject>(
  client: KubeClient,
  type: ResourceType<T>,
  options?: ListOptions,
): Promise<T[]> {
  return (await ifFound(client.list(type, options))) ?? [];
}

/** The namespace of a file's objects that name none, as kubectl chooses it. */
export function defaultNamespace(client: KubeClient): string {
  return client.connection.namespace ?? 'default';
}

/** Returns undefined if the caller lacks permission. Use it for reads that a command can do without. */
export async function ifAllowed<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (isApiError(error, 403)) return undefined;
    throw error;
  }
}

export function withoutRepeats<T extends KubeObject>(objects: readonly T[]): T[] {
  return [...new Map(objects.map((object) => [identityOf(object), object])).values()];
}

export function hasPods({ apiVersion, kind }: Pick<KubeObject, 'apiVersion' | 'kind'>): boolean {
  return [DEPLOYMENT, STATEFUL_SET, DAEMON_SET].some((type) => type.apiVersion === apiVersion && type.kind === kind);
}

export interface LiveResource {
  readonly kind: Kind;
  readonly resource: CustomResource;
}

/** The resources of all an operator's kinds. Given a namespace, only those that are in it. */
export async function listResources(
  client: KubeClient,
  { kinds }: Operator,
  namespace?: string,
): Promise<LiveResource[]> {
  const lists = kinds
    .filter(({ type }) => type.namespaced || !namespace)
    .map(async (kind) => {
      const resources = await listServed(client, kind.type, { namespace });
      return resources.map((resource) => ({ kind, resource: resource as CustomResource }));
    });
  return (await Promise.all(lists)).flat();
}

/** The kinds that an operator creates for resources of this kind, in the order of their declaration. */
export function ownedTypes({ controllers }: Operator, { type }: Kind): ResourceType[] {
  return controllers
    .filter(({ serves }) => serves.type.group === type.group && serves.type.kind === type.kind)
    .flatMap(({ owns = [] }) => owns.map((access) => access.type));
}

/** Such as `1.34`. */
export async function kubernetesVersion(client: KubeClient): Promise<string> {
  const { major, minor } = await client.request<{ major: string; minor: string }>({ path: '/version' });
  // Hosted clusters report a minor such as "34+".
  return `${major}.${parseInt(minor, 10)}`;
}
