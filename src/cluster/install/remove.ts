import { isAnyOf } from '../../environment/graph/known-types';
import { NEVER_PRUNED_TYPES } from '../../environment/graph/members';
import { displayName, type KubeObject } from '../../core/objects';
import type { KubeClient } from '../../kube/client';
import { findLive } from '../lookup';
import { persist, type Session } from './session';

export function holdsData(object: KubeObject): boolean {
  return isAnyOf(object, NEVER_PRUNED_TYPES);
}

/** Deletes this very object, never a later one of its name. */
export async function remove(client: KubeClient, live: KubeObject): Promise<void> {
  const type = await client.typeOf(live);
  if (type) await client.delete(type, live, { preconditions: { uid: live.metadata.uid } });
}

/** Deletes the objects, and returns when their finalizers have run. */
export async function removeAndWait(session: Session, subject: string, objects: readonly KubeObject[]): Promise<void> {
  const { client } = session;
  const left = [...objects];
  for (const object of objects) await remove(client, object);
  await persist(session, subject, async () => {
    while (left[0]) {
      const live = await findLive(client, left[0]);
      if (live && live.metadata.uid === left[0].metadata.uid) return whyHeld(live);
      left.shift();
    }
    return undefined;
  });
}

function whyHeld(live: KubeObject & { status?: { conditions?: { reason?: string; message?: string }[] } }): string {
  const finalizers = live.metadata.finalizers?.join(', ');
  const said = live.status?.conditions?.find(({ reason }) => reason?.includes('Delet'))?.message;
  return `${displayName(live)} is ${finalizers ? `held by ${finalizers}` : 'still there'}${said ? `: ${said}` : ''}`;
}
