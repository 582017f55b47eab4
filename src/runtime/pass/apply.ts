import { SECRET } from '../../core/builtin-types';
import { isOfType, type KubeObject } from '../../core/objects';
import type { KubeClient } from '../../kube/client';
import { isApiError } from '../../kube/errors';
import type { Informer } from '../../kube/informer';
import { adoptFields, applyObject, setManagedFields } from '../../kube/ssa/apply';
import { creatorsOf, holdsAllFields } from '../../kube/ssa/managed-fields';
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
 * object that exists, and ignores it when it creates one. Returns `undefined` if the name is taken.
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
export async function updateChild(child: Target, live: KubeObject): Promise<KubeObject> {
  const { informer, client, manager } = child;
  const { type } = informer.spec;
  const target = { client, type, fieldManager: manager };
  const desired = withMetadata(child.desired, { uid: live.metadata.uid });
  const controller = controllerOf(live);
  const isOwners = controller && `${controller.kind}/${controller.name}` === desired.metadata.annotations![OWNER];
  if (isOwners && !live.metadata.annotations?.[FINGERPRINT]) {
    const found = await client.get(type, live);
    await adoptFields(target, found, creatorsOf(found.metadata.managedFields ?? [], controller.uid));
  }
  const abandoned = abandonedFields(live, desired);
  if (abandoned) {
    const found = await client.get(type, live);
    await setManagedFields(target, found, takeBack(found.metadata.managedFields ?? [], abandoned, manager));
  }
  return applyObject(target, desired, live);
}

function withMetadata(object: KubeObject, metadata: Partial<KubeObject['metadata']>): KubeObject {
  return { ...object, metadata: { ...object.metadata, ...metadata } };
}
