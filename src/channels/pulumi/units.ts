import type { CustomResourceDefinition } from 'kubernetes-types/apiextensions/v1';
import type { Member, Unit } from '../../environment/graph/types';
import { CRD } from '../../core/builtin-types';
import { groupOf, isOfType } from '../../core/objects';
import { inStages, type Stage, stageOf } from '../../kube/ssa/order';

/**
 * A unit's members in groups that are created one after the other, and deleted in reverse. The groups are stored in
 * Pulumi's state as dependencies. Only rollouts and the unit's own resources follow the configuration.
 */
export function stagesOf({ members }: Unit): Member[][] {
  const defined = members.flatMap(({ object }) =>
    isOfType(object, CRD) ? [(object as CustomResourceDefinition).spec] : [],
  );
  const stageOfMember = ({ object, readyWhen }: Member): Stage => {
    if (stageOf(object) === 'foundations') return 'foundations';
    if (readyWhen?.type === 'rollout') return 'workloads';
    // Their finalizers need the unit's own controller, so they must go before it does.
    const isOwn = defined.some(
      ({ group, names }) => group === groupOf(object.apiVersion) && names.kind === object.kind,
    );
    return isOwn ? 'custom resources' : 'configuration';
  };
  return inStages(members, stageOfMember).filter((stage) => stage.length > 0);
}
