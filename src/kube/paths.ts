import { UserError } from '../core/errors';
import type { KubeObject, ResourceType } from '../core/objects';

export interface ObjectKey {
  readonly name: string;
  readonly namespace?: string;
}

/** Names one object: by itself, or by name and namespace. */
export type ObjectRef = ObjectKey | Pick<KubeObject, 'metadata'>;

/** One kind or, without `plural`, a whole version of an API group. */
export type Api = Pick<ResourceType, 'apiVersion'> & { readonly plural?: string };

export function keyOf(ref: ObjectRef): ObjectKey {
  return 'metadata' in ref ? ref.metadata : ref;
}

export function groupVersionPath(apiVersion: string): string {
  return apiVersion.includes('/')
    ? `/apis/${apiVersion.split('/').map(segment).join('/')}`
    : `/api/${segment(apiVersion)}`;
}

export function collectionPath(type: ResourceType, namespace?: string): string {
  const scope = type.namespaced && namespace ? `/namespaces/${segment(namespace)}` : '';
  return `${groupVersionPath(type.apiVersion)}${scope}/${type.plural}`;
}

export function objectPath(type: ResourceType, ref: ObjectRef, subresource?: string): string {
  const { name, namespace } = keyOf(ref);
  if (type.namespaced && !namespace) throw new UserError(`${type.kind} ${name} needs a namespace`);
  return `${collectionPath(type, namespace)}/${segment(name)}${subresource ? `/${subresource}` : ''}`;
}

/** Names come from users' resources, so they must not be able to change the request path. */
function segment(name: string): string {
  if (/^\.{0,2}$|[/%]/.test(name)) throw new UserError(`${JSON.stringify(name)} is not a valid name`);
  return encodeURIComponent(name);
}
