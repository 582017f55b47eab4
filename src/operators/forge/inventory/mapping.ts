import { type ForgeApi, type Part, partsPath, type Row } from '../backend/api';
import { stringifyExact } from '../backend/exact-json';
import { INVENTORY } from '../declarations';
import { type Fields, stored } from '../sync/fields';
import { organizationId } from '../sync/lookup';
import type { Mapping } from '../sync/mapping';
import { partsByKey, surplusParts, syncLinks, upsertParts } from '../sync/relations';
import { parseVariables } from '../sync/variables';
import { checkInventory } from './check';
import { splitHost } from './host';
import type { Inventory } from './schema';

type Spec = Inventory['spec'];
type Host = NonNullable<Spec['hosts']>[number];
type Group = NonNullable<Spec['groups']>[number];
type Rows = ReadonlyMap<string, Row>;

/** Each group's direct members, by name. An empty group is left out. */
type Script = Record<string, { hosts?: string[]; children?: string[] } | undefined>;

const IN_INVENTORY = { key: 'name', parent: 'inventories', parentField: 'inventory' } as const;
const HOSTS: Part = { ...IN_INVENTORY, collection: 'hosts', subList: 'hosts' };
const GROUPS: Part = { ...IN_INVENTORY, collection: 'groups', subList: 'groups' };

export const inventoryMapping: Mapping<Inventory> = {
  type: INVENTORY,
  collection: 'inventories',
  check: checkInventory,
  references: (spec) => ({ organizations: [spec.organization] }),
  // The hosts that these list belong to other inventories.
  unsupported: ({ id, kind }) =>
    kind
      ? `The inventory of this name (id ${id}) is a ${String(kind)} inventory, which a resource cannot manage. Delete this resource, which leaves it alone.`
      : undefined,
  async desire({ api, resource: { spec } }) {
    const organization = await organizationId(api, spec.organization);
    return {
      scope: { organization },
      fields: { organization, variables: spec.variables ?? '' },
      relate: ({ id }) => syncContent(api, id, spec),
      // Forge's own totals lag behind a write.
      status: () => ({ hostCount: spec.hosts?.length ?? 0, groupCount: spec.groups?.length ?? 0 }),
    };
  },
};

async function syncContent(api: ForgeApi, id: number, spec: Spec): Promise<void> {
  const hosts = { held: await partsByKey(api, HOSTS, id), wanted: new Map(spec.hosts?.map(hostEntry)) };
  const groups = { held: await partsByKey(api, GROUPS, id), wanted: new Map(spec.groups?.map(groupEntry)) };

  // Removals come first, since a new host may take the name of an old group.
  for (const host of surplusParts(hosts.held, hosts.wanted)) {
    if (!host.has_inventory_sources) await api.remove(HOSTS.collection, host.id);
  }
  // DELETE would also delete the group's hosts and children. This call moves them to its parents, and the memberships
  // are corrected below.
  for (const group of await withoutSourced(api, id, surplusParts(groups.held, groups.wanted))) {
    await api.unlink(partsPath(GROUPS, id), group.id);
  }

  const hostRows = await upsertParts(api, HOSTS, id, hosts);
  const groupRows = await upsertParts(api, GROUPS, id, groups);
  if (spec.groups?.length) await syncMembers(api, id, spec.groups, hostRows, groupRows);
}

/** Leaves out the groups that an inventory source made. Unlike a host, a group does not say so itself. */
async function withoutSourced(api: ForgeApi, id: number, groups: Row[]): Promise<Row[]> {
  if (groups.length === 0) return groups;
  const sourced = new Set<number>();
  for (const source of await api.list(`inventories/${id}/inventory_sources/`)) {
    for (const group of await api.list(`inventory_sources/${source.id}/groups/`)) sourced.add(group.id);
  }
  return groups.filter((group) => !sourced.has(group.id));
}

async function syncMembers(api: ForgeApi, id: number, groups: Group[], hostRows: Rows, groupRows: Rows): Promise<void> {
  const script = await api.read<Script>(`inventories/${id}/script/?all=1`);
  const ids = (names: string[] = [], rows: Rows): number[] => names.flatMap((name) => rows.get(name)?.id ?? []);
  const lists = groups.flatMap(({ name, hosts = [], children = [] }) => {
    const path = `groups/${groupRows.get(stored(name))!.id}`;
    const held = script[stored(name)];
    const hostNames = hosts.map((host) => splitHost(host).name);
    return [
      { path: `${path}/hosts/`, held: ids(held?.hosts, hostRows), wanted: ids(hostNames, hostRows) },
      { path: `${path}/children/`, held: ids(held?.children, groupRows), wanted: ids(children.map(stored), groupRows) },
    ];
  });
  await syncLinks(api, lists);
}

function hostEntry({ name: written, description = '', enabled, variables = '' }: Host): [string, Fields] {
  const { name, port } = splitHost(written);
  const withPort = port && stringifyExact({ ...parseVariables(variables), ansible_ssh_port: Number(port) });
  return [name, { description, enabled, variables: withPort ?? variables }];
}

function groupEntry({ name, description = '', variables = '' }: Group): [string, Fields] {
  return [stored(name), { description, variables }];
}
