import type { CustomResourceDefinition } from 'kubernetes-types/apiextensions/v1';
import type { Member, Unit } from '../../environment/graph/types';
import { CRD, NAMESPACE } from '../../core/builtin-types';
import { groupOf, isOfType } from '../../core/objects';

const STAGES = ['foundation', 'support', 'workload', 'own resource'] as const;

/** A unit's members in groups that are created one after the other, and deleted in reverse. */
export function stagesOf({ members }: Unit): Member[][] {
  const defined = members.flatMap(({ object }) =>
    isOfType(object, CRD) ? [(object as CustomResourceDefinition).spec] : [],
  );
  const stageOf = ({ object, readyWhen }: Member): (typeof STAGES)[number] => {
    if (isOfType(object, NAMESPACE) || isOfType(object, CRD)) return 'foundation';
    if (readyWhen?.type === 'rollout') return 'workload';
    // Their finalizers need the unit's own controller, so they must go before it does.
    const isOwn = defined.some(
      ({ group, names }) => group === groupOf(object.apiVersion) && names.kind === object.kind,
    );
    return isOwn ? 'own resource' : 'support';
  };
  return STAGES.map((stage) => members.filter((member) => stageOf(member) === stage)).filter(
    (stage) => stage.length > 0,
  );
}
