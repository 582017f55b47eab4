import { Inventory } from '../../../../src/kube/ssa/inventory';
import { prune } from '../../../../src/kube/ssa/prune';

const named = (name, version = 'v1') => ({ apiVersion: `example.com/${version}`, kind: 'Widget', metadata: { name } });
const nameOf = ({ metadata }) => metadata.name;

test('only what is stale, ours and deletable is deleted, and what is kept stays in the inventory', async () => {
  const inventory = new Inventory(['wanted', 'data', 'gone', 'taken', 'marked', 'old'].map((name) => named(name)));
  const deleted: string[] = [];
  const changes = await prune(inventory, inventory.stale([named('wanted', 'v2')]), {
    mayDelete: (entry) => nameOf(entry) !== 'data',
    find: async (entry) => (nameOf(entry) === 'gone' ? undefined : entry),
    isOurs: (live) => nameOf(live) !== 'taken',
    mustKeep: (live) => nameOf(live) === 'marked',
    delete: async (live) => void deleted.push(nameOf(live)),
  });
  expect(changes.map(({ action }) => action)).toEqual(['retained', 'skipped', 'skipped', 'retained', 'deleted']);
  expect(deleted).toEqual(['old']);
  expect(inventory.entries.map(nameOf)).toEqual(['wanted', 'data', 'marked']);
});
