import { SERVICE_ACCOUNT } from '../../../core/builtin-types';
import { isOfType, type KubeObject } from '../../../core/objects';
import type { View } from '../../../core/operator/view';

export function isNamedByUser({ metadata: { name, labels } }: KubeObject): boolean {
  return name !== labels?.['app.kubernetes.io/name'];
}

/**
 * Leaves out a ServiceAccount that the user named and that someone else has made, so that the pods use it as it is.
 * One that would need annotations stays in, and is reported as a conflict.
 */
export function withoutBorrowedAccounts(view: Pick<View, 'object' | 'get'>, objects: KubeObject[]): KubeObject[] {
  return objects.filter((object) => {
    const { name, annotations = {} } = object.metadata;
    if (!isOfType(object, SERVICE_ACCOUNT) || !isNamedByUser(object)) return true;
    const live = view.get(SERVICE_ACCOUNT, name)?.metadata;
    if (!live || live.ownerReferences?.some(({ uid }) => uid === view.object.metadata.uid)) return true;
    return Object.entries(annotations).some(([key, value]) => live.annotations?.[key] !== value);
  });
}
