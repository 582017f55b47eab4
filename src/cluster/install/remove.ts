import { isAnyOf } from '../../environment/graph/known-types';
import { NEVER_PRUNED_TYPES } from '../../environment/graph/members';
import { displayName, type KubeObject } from '../../core/objects';
import { deleteObject } from '../../kube/ssa/prune';
import { pollUntilDone } from '../../kube/ssa/wait';
import { findLive } from '../lookup';
import type { Session } from './session';

export function holdsData(object: KubeObject): boolean {
  return isAnyOf(object, NEVER_PRUNED_TYPES);
}

/** Deletes the objects, and returns when their finalizers have run. */
export async function removeAndWait(session: Session, subject: string, objects: readonly KubeObject[]): Promise<void> {
  const { client } = session;
  const left = [...objects];
  for (const object of objects) await deleteObject(client, object);
  await pollUntilDone(session, subject, async () => {
    while (left[0]) {
      const live = await findLive(client, left[0]);
      if (live && live.metadata.uid === left[0].metadata.uid) return deletionBlocker(live);
      left.shift();
    }
    return undefined;
  });
}

function deletionBlocker(
  live: KubeObject & { status?: { conditions?: { reason?: string; message?: string }[] } },
): string {
  const finalizers = live.metadata.finalizers?.join(', ');
  const said = live.status?.conditions?.find(({ reason }) => reason?.includes('Delet'))?.message;
  return `${displayName(live)} is ${finalizers ? `held by ${finalizers}` : 'still there'}${said ? `: ${said}` : ''}`;
}
