import { z } from 'zod';
import type { CustomResource } from '../../../core/objects';
import { int32 } from '../../../definition/schema';
import { names, organization, syncedSpec, syncedStatus, text } from '../sync/kind';

const host = z.object({
  name: z.string().describe('Its name or address. NAME:PORT is stored as NAME, with the variable ansible_ssh_port.'),
  description: text('Shown beside the name in Forge.'),
  enabled: z.boolean().default(true).describe('Whether jobs run on it.'),
  variables: text('Its variables, as YAML or JSON text.'),
});

const group = z.object({
  name: z.string().describe('Its name, which no host may share.'),
  description: text('Shown beside the name in Forge.'),
  variables: text('Variables for its hosts, as YAML or JSON text.'),
  hosts: names('All its direct members, by their names in spec.hosts.'),
  children: names('All the groups directly inside it, by their names in spec.groups.'),
});

export const inventorySpec = syncedSpec.extend({
  organization,
  variables: text('Variables for all its hosts, as YAML or JSON text.'),
  hosts: z.array(host).optional().describe('All its hosts. Others are removed, unless an inventory source made them.'),
  groups: z
    .array(group)
    .optional()
    .describe('All its groups. Others are removed, unless an inventory source made them, and their hosts kept.'),
});

export const inventoryStatus = syncedStatus.extend({
  hostCount: int32().optional().describe('How many hosts it manages in Forge.'),
  groupCount: int32().optional().describe('How many groups it manages in Forge.'),
});

export type Inventory = CustomResource<z.output<typeof inventorySpec>, z.output<typeof inventoryStatus>>;
