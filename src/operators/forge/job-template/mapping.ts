import type { ForgeApi, Row } from '../backend/api';
import { JOB_TEMPLATE } from '../declarations';
import { isUpdating } from '../project/mapping';
import { lookUp, organizationId, type Scope } from '../sync/lookup';
import type { Mapping } from '../sync/mapping';
import { syncLinks } from '../sync/relations';
import type { JobTemplate } from './schema';

export const jobTemplateMapping: Mapping<JobTemplate> = {
  type: JOB_TEMPLATE,
  collection: 'job_templates',
  references: (spec) => ({
    organizations: [spec.organization],
    projects: [spec.project],
    inventories: [spec.inventory],
    credentials: spec.credentials,
  }),
  async desire({ api, resource: { spec }, current }) {
    const organization = spec.organization ? await organizationId(api, spec.organization) : undefined;
    const project = await lookUp(api, 'projects', spec.project, { organization, linked: [current?.project] });
    const home: Scope = { organization: organization ?? project.organization, orElsewhere: !spec.organization };
    const inventory = await lookUp(api, 'inventories', spec.inventory, { ...home, linked: [current?.inventory] });
    return {
      scope: { organization: project.organization },
      fields: {
        job_type: spec.jobType,
        inventory: inventory.id,
        project: project.id,
        playbook: spec.playbook,
        forks: spec.forks,
        verbosity: spec.verbosity,
        extra_vars: spec.extraVars ?? '',
        limit: spec.limit ?? '',
        ask_inventory_on_launch: spec.askInventoryOnLaunch ?? false,
        ask_credential_on_launch: spec.askCredentialOnLaunch ?? false,
        ask_variables_on_launch: spec.askVariablesOnLaunch ?? false,
        ask_limit_on_launch: spec.askLimitOnLaunch ?? false,
      },
      // Until a project has been fetched, Forge reports every playbook as missing.
      awaits: isUpdating(project) ? `fetch the project "${spec.project}"` : undefined,
      relate: (template) => syncCredentials(api, template, spec.credentials ?? [], home),
    };
  },
};

async function syncCredentials(api: ForgeApi, template: Row, names: readonly string[], home: Scope): Promise<void> {
  const summary = template.summary_fields as { credentials?: Row[] } | undefined;
  const held = (summary?.credentials ?? []).map(({ id }) => id);
  const scope: Scope = { ...home, linked: held, prefer: ({ kind }) => kind !== 'scm' };
  const wanted: number[] = [];
  for (const name of names) wanted.push((await lookUp(api, 'credentials', name, scope)).id);
  await syncLinks(api, [{ path: `job_templates/${template.id}/credentials/`, held, wanted }]);
}
