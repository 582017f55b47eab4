import type { Row } from '../backend/api';
import { firstFew, SyncRefusal } from '../sync/refusal';
import { EDGE_TYPES, type WorkflowNode } from './graph';

export function isApproval(node: Row): boolean {
  const summary = node.summary_fields as { unified_job_template?: { unified_job_type?: string } } | undefined;
  return summary?.unified_job_template?.unified_job_type === 'workflow_approval';
}

/**
 * A spec cannot say where an approval belongs, so any new node or edge might lead around one. This throws unless the
 * graph in Forge already is that of the spec, where a way through approvals counts as an edge.
 */
export function refuseRewiring(nodes: readonly WorkflowNode[], held: ReadonlyMap<string, Row>): void {
  const byId = new Map([...held.values()].map((row) => [row.id, row]));
  const targetsOf = (row: Row, subList: string): string[] => {
    const reached = new Set((row[subList] as number[]).flatMap((id) => byId.get(id) ?? []));
    for (const next of reached) {
      const approved = isApproval(next) ? ([next.success_nodes, next.always_nodes].flat() as number[]) : [];
      for (const after of approved.flatMap((id) => byId.get(id) ?? [])) reached.add(after);
    }
    return [...reached].filter((next) => !isApproval(next)).map(({ identifier }) => String(identifier));
  };
  const matches = (node: WorkflowNode): boolean => {
    const row = held.get(node.identifier);
    if (!row || isApproval(row)) return false;
    return EDGE_TYPES.every(({ field, subList }) => {
      const [wanted, targets] = [new Set(node[field]), targetsOf(row, subList)];
      return targets.length === wanted.size && targets.every((target) => wanted.has(target));
    });
  };
  const declared = new Set(nodes.map(({ identifier }) => identifier));
  const differing = [
    ...nodes.filter((node) => !matches(node)).map(({ identifier }) => `"${identifier}"`),
    ...[...held].filter(([key, row]) => !declared.has(key) && !isApproval(row)).map(([key]) => `"${key}"`),
  ];
  if (differing.length === 0) return;
  throw new SyncRefusal(
    'ApprovalGate',
    `The workflow has an approval node that was added in Forge, so its graph is left as it is. It differs from the spec at ${firstFew(differing, ', ')}. Make the same change in Forge, or remove the approval node there.`,
  );
}
