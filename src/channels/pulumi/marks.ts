import { isAnyOf } from '../../environment/graph/known-types';
import type { Member, Unit } from '../../environment/graph/types';
import { DATA_TYPES } from '../../environment/graph/members';
import { DEPLOYMENT, NAMESPACE } from '../../core/builtin-types';
import { mergePatch } from '../../core/json';
import { type AnyObject, isOfType, type KubeObject, type ResourceType } from '../../core/objects';
import type { Operator } from '../../definition/operator';
import type { KubeClient } from '../../kube/client';

/**
 * Pulumi deletes what a program stops declaring, and a program cannot read its own state. So an object whose deletion
 * would be a loss names its stack in this annotation, unless the stack retains it.
 */
export const DELETED_WITH = 'keelson.dev/deleted-with-stack';

/** One stack in its cluster. */
export interface LiveStack {
  readonly client: KubeClient;
  /** `PROJECT/STACK`. */
  readonly id: string;
  readonly operators: readonly Operator[];
  /** Those that the environment uses and someone else creates. */
  readonly existingNamespaces?: readonly string[];
}

export function isMarked(live: KubeObject | undefined, { id }: LiveStack): boolean {
  return live?.metadata.annotations?.[DELETED_WITH] === id;
}

export function dataTypesOf({ operators }: LiveStack): ResourceType[] {
  const own = operators.flatMap(({ kinds }) => kinds).filter(({ holdsData }) => holdsData);
  return [...own.map(({ type }) => type), ...DATA_TYPES];
}

/**
 * A namespace that predates the stack, or that the stack once retained, may hold objects that the stack does not
 * manage.
 */
async function isForeignNamespace(object: KubeObject, stack: LiveStack): Promise<boolean> {
  const live = isOfType(object, NAMESPACE) && (await stack.client.find(NAMESPACE, object.metadata));
  return Boolean(live && !isMarked(live, stack));
}

/** Marks what the stack would delete, and retains the namespaces that are not its own to delete. */
export async function markUnit(unit: Unit, stack: LiveStack): Promise<Unit> {
  const guarded = [NAMESPACE, ...dataTypesOf(stack), ...(unit.upstream ? [DEPLOYMENT] : [])];
  const mark = async (member: Member): Promise<Member> => {
    if (member.retain || !isAnyOf(member.object, guarded)) return member;
    if (await isForeignNamespace(member.object, stack)) return { ...member, retain: true };
    const annotations = { [DELETED_WITH]: stack.id };
    return { ...member, object: mergePatch(member.object, { metadata: { annotations } }) as AnyObject };
  };
  return { ...unit, members: await Promise.all(unit.members.map(mark)) };
}
