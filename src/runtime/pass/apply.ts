import type { ManagedFieldsEntry } from 'kubernetes-types/meta/v1';
import { SECRET } from '../../core/builtin-types';
import { isJsonObject } from '../../core/json';
import { isOfType, type KubeObject } from '../../core/objects';
import type { JsonPatchOperation, KubeClient } from '../../kube/client';
import { isApiError, type ApiError } from '../../kube/errors';
import type { Informer } from '../../kube/informer';
import { absorbManagers, creatorsOf, holdsAllFields } from '../../kube/ssa/managed-fields';
import { controllerOf, FINGERPRINT, OWNER } from '../../kube/ssa/stamp';
import { abandonedFields, takeBack } from '../../kube/ssa/taken-fields';

/** One stamped child, and where it goes. */
export interface Target {
  readonly desired: KubeObject;
  readonly informer: Informer;
  readonly client: KubeClient;
  readonly manager: string;
}

export async function isUpToDate({ desired, informer }: Target, live: KubeObject): Promise<boolean> {
  const fingerprint = live.metadata.annotations?.[FINGERPRINT];
  if (fingerprint !== desired.metadata.annotations![FINGERPRINT] || !holdsAllFields(live, desired)) return false;
  if (!isOfType(desired, SECRET)) return true;
  const secret = await informer.whole(live);
  const data = (secret && isOfType(secret, SECRET) && secret.data) || {};
  return Object.entries(desired.data!).every(([key, value]) => (data[key] ?? '') === value);
}

/**
 * Applies the child only if no object has its name, in one request: the server checks a resource version against an
 * object that exists, and ignores it when it creates one. Gives `undefined` where the name is taken.
 */
export async function createChild({ desired, informer, client }: Target): Promise<KubeObject | undefined> {
  try {
    return await client.apply(informer.spec.type, withMetadata(desired, { resourceVersion: '1' }));
  } catch (error) {
    if (isApiError(error, 409)) return undefined;
    throw error;
  }
}

/** Applies the child over the very object that was found to be ours. */
export async function updateChild(target: Target, live: KubeObject): Promise<KubeObject> {
  const { informer, client, manager } = target;
  const { type } = informer.spec;
  const desired = withMetadata(target.desired, { uid: live.metadata.uid });
  const controller = controllerOf(live);
  const isOwners = controller && `${controller.kind}/${controller.name}` === desired.metadata.annotations![OWNER];
  if (isOwners && !live.metadata.annotations?.[FINGERPRINT]) {
    const found = await client.get(type, live);
    await absorb(target, found, creatorsOf(found.metadata.managedFields ?? [], controller.uid));
  }
  const abandoned = abandonedFields(live, desired);
  if (abandoned) {
    const found = await client.get(type, live);
    await setManagedFields(target, found, takeBack(found.metadata.managedFields ?? [], abandoned, manager));
  }
  try {
    return await client.apply(type, desired);
  } catch (error) {
    const replacements = isApiError(error, 422) ? replacementsFor(error, desired) : [];
    if (replacements.length === 0) throw error;
    const fieldManager = `${manager}-repair`;
    const sameObject = { op: 'test', path: '/metadata/uid', value: live.metadata.uid } as const;
    // If even our own values are refused, the fault is in them, and the first refusal says so best.
    const repaired = await client
      .patch(type, live, [sameObject, ...replacements], { fieldManager })
      .catch((refusal: unknown) => Promise.reject(isApiError(refusal, 422) ? error : refusal));
    await absorb(target, repaired, [fieldManager]);
    return client.apply(type, desired);
  }
}

/**
 * An apply only adds to what others set, and the sum can be invalid: a port that was renumbered by hand now has a
 * twin of the same name. And in a custom resource, an apply that empties a block leaves a null, which is refused.
 * These operations put our value in place of each list or block that the server named, or remove an emptied block for
 * which we have none: another manager's empty `tls: {}` outlives our fields in it.
 */
function replacementsFor(refusal: ApiError, desired: KubeObject): JsonPatchOperation[] {
  const causes = refusal.details?.causes ?? [];
  const enclosing = causes.flatMap(({ field = '', reason }) => {
    if (field.includes('[')) return field.slice(0, field.indexOf('['));
    if (reason === 'FieldValueTypeInvalid') return field;
    return reason === 'FieldValueForbidden' ? field.slice(0, field.lastIndexOf('.')) : [];
  });
  const isEmptied = (name: string): boolean =>
    causes.some(({ field, reason }) => field === name && reason === 'FieldValueTypeInvalid');
  return [...new Set(enclosing)].flatMap((field): JsonPatchOperation[] => {
    const steps = field.split('.');
    const value = steps.reduce<unknown>((parent, step) => (isJsonObject(parent) ? parent[step] : undefined), desired);
    if (steps.length < 2 || steps[0] !== 'spec') return [];
    const path = `/${steps.join('/')}`;
    if (value) return [{ op: 'add', path, value }];
    return value === undefined && isEmptied(field) ? [{ op: 'remove', path }] : [];
  });
}

function absorb(target: Target, live: KubeObject, others: string[]): Promise<void> {
  return setManagedFields(target, live, absorbManagers(live.metadata.managedFields ?? [], others, target.manager));
}

async function setManagedFields(
  { informer, client }: Target,
  live: KubeObject,
  managedFields: ManagedFieldsEntry[] | undefined,
): Promise<void> {
  const { resourceVersion } = live.metadata;
  if (managedFields) await client.patch(informer.spec.type, live, { metadata: { resourceVersion, managedFields } });
}

function withMetadata(object: KubeObject, metadata: Partial<KubeObject['metadata']>): KubeObject {
  return { ...object, metadata: { ...object.metadata, ...metadata } };
}
