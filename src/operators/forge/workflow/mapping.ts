import type { ForgeApi, Part, Row } from '../backend/api';
import { WORKFLOW } from '../declarations';
import type { Fields } from '../sync/fields';
import { lookUp, optionalId, organizationId } from '../sync/lookup';
import type { Mapping } from '../sync/mapping';
import { partsByKey, surplusParts, syncLinks, upsertParts } from '../sync/relations';
import { extraData } from '../sync/variables';
import { isApproval, refuseRewiring } from './approvals';
import { checkWorkflow, EDGE_TYPES, type WorkflowNode } from './graph';
import type { Workflow } from './schema';

const NODES: Part = {
  collection: 'workflow_job_template_nodes',
  key: 'identifier',
  parent: 'workflow_job_templates',
  parentField: 'workflow_job_template',
  subList: 'workflow_nodes',
};

export const workflowMapping: Mapping<Workflow> = {
  type: WORKFLOW,
  collection: 'workflow_job_templates',
  check: checkWorkflow,
  references({ organization, inventory, nodes = [] }) {
    const run = (kind: string): string[] =>
      nodes.filter((node) => node.unifiedJobTemplateKind === kind).map((node) => node.unifiedJobTemplate);
    return {
      organizations: [organization],
      inventories: [inventory],
      job_templates: run('job_template'),
      workflow_job_templates: run('workflow_job_template'),
    };
  },
  async desire({ api, resource: { spec }, current, edited }) {
    const organization = await organizationId(api, spec.organization);
    const { nodes = [] } = spec;
    return {
      scope: { organization },
      fields: {
        organization,
        inventory: await optionalId(api, 'inventories', spec.inventory, { organization, linked: [current?.inventory] }),
        allow_simultaneous: spec.allowSimultaneous ?? false,
        ask_inventory_on_launch: spec.askInventoryOnLaunch ?? false,
        ask_variables_on_launch: spec.askVariablesOnLaunch ?? false,
        ask_limit_on_launch: spec.askLimitOnLaunch ?? false,
        extra_vars: spec.extraVars ?? '',
      },
      relate: (workflow) => syncGraph(api, workflow, nodes, edited),
      status: () => ({ nodeCount: nodes.length }),
    };
  },
};

/** Every template is found before any node is touched, so a missing one leaves the old graph whole. */
async function syncGraph(api: ForgeApi, workflow: Row, nodes: readonly WorkflowNode[], edited: boolean): Promise<void> {
  const held = await partsByKey(api, NODES, workflow.id);
  const isGated = [...held.values()].some(isApproval);
  if (isGated) refuseRewiring(nodes, held);
  const wanted = new Map<string, Fields>();
  for (const node of nodes) {
    const template = await lookUp(api, `${node.unifiedJobTemplateKind}s`, node.unifiedJobTemplate, {
      organization: workflow.organization,
      linked: [held.get(node.identifier)?.unified_job_template],
    });
    wanted.set(node.identifier, { unified_job_template: template.id, extra_data: extraData(node.extraData, edited) });
  }
  const rows = await upsertParts(api, NODES, workflow.id, { held, wanted });
  if (isGated) return;
  for (const { id } of surplusParts(held, wanted)) await api.remove(NODES.collection, id);
  await syncEdges(api, nodes, rows);
}

function syncEdges(api: ForgeApi, nodes: readonly WorkflowNode[], rows: ReadonlyMap<string, Row>): Promise<void> {
  const remaining = new Set([...rows.values()].map(({ id }) => id));
  const lists = nodes.flatMap((node) => {
    const row = rows.get(node.identifier)!;
    return EDGE_TYPES.map(({ field, subList }) => ({
      path: `${NODES.collection}/${row.id}/${subList}/`,
      // Forge deletes a node's edges with the node.
      held: ((row[subList] ?? []) as number[]).filter((id) => remaining.has(id)),
      wanted: (node[field] ?? []).map((target) => rows.get(target)!.id),
    }));
  });
  return syncLinks(api, lists);
}
