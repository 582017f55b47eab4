import type { Member, Unit } from '../../environment/graph/types';
import { SUBSCRIPTION } from '../../core/foreign-types';
import { type AnyObject, isOfType } from '../../core/objects';

/**
 * A Subscription says that it is installed as soon as its ClusterServiceVersion exists, and neither tool's health
 * check can look at a second object. OLM copies the ClusterServiceVersion's phase into the status of an Operator,
 * whose name never changes. So the tree holds that Operator, and the tools wait for it.
 */
export const OLM_OPERATOR = { apiVersion: 'operators.coreos.com/v1', kind: 'Operator' } as const;

/** The names end where OLM cuts them to fit the key of a label. */
function operatorNames(objects: readonly AnyObject[]): string[] {
  const names = objects.flatMap((object) =>
    isOfType(object, SUBSCRIPTION)
      ? `${object.spec.name}.${object.metadata.namespace}`.slice(0, 63).replace(/[._-]+$/, '')
      : [],
  );
  return [...new Set(names)];
}

export function hasSubscription({ members }: Unit): boolean {
  return members.some(({ readyWhen }) => readyWhen?.type === 'subscribed');
}

/** The Operator of each Subscription in the unit. */
export function olmOperators({ members }: Unit): Member[] {
  return operatorNames(members.map(({ object }) => object)).map((name) => ({
    object: { ...OLM_OPERATOR, metadata: { name } },
    neverPrune: false,
    retain: false,
  }));
}

/** Installed, and not about to move to the pinned version. A later version that waits for approval is no obstacle. */
export const SUBSCRIPTION_CEL =
  'has(status.installedCSV) && (!has(spec.startingCSV) || !has(status.currentCSV) || ' +
  'status.currentCSV != spec.startingCSV || status.installedCSV == spec.startingCSV)';

const IS_CSV = 'r.kind == "ClusterServiceVersion"';

/** An upgrade has two ClusterServiceVersions. OLM retries one that has failed, so that is only a wait. */
export const OPERATOR_CEL =
  `has(status.components) && has(status.components.refs) && status.components.refs.exists(r, ${IS_CSV}) && ` +
  `status.components.refs.filter(r, ${IS_CSV}).all(r, has(r.conditions) && r.conditions.exists(c, c.type == "Succeeded"))`;

export const OPERATOR_LUA = `local health = { status = "Progressing", message = "Waiting for a ClusterServiceVersion" }
for _, ref in ipairs(((obj.status or {}).components or {}).refs or {}) do
  if ref.kind == "ClusterServiceVersion" then
    local phase = ((ref.conditions or {})[1] or {}).type or "new"
    health = { status = phase == "Succeeded" and "Healthy" or "Progressing", message = ref.name .. " is " .. phase }
    if phase ~= "Succeeded" then
      return health
    end
  end
end
return health
`;
