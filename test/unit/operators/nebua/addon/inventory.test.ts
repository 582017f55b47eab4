import { AddonInventory } from '../../../../../src/operators/nebua/addon/inventory';

test('entries keep their stored form, and a namespace that holds a retained claim is retained too', async () => {
  const stored = [
    { apiVersion: 'v1', kind: 'Namespace', name: 'shop', ownership: 'a' },
    { apiVersion: 'v1', kind: 'PersistentVolumeClaim', namespace: 'shop', name: 'data', ownership: 'b' },
    { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'shop', name: 'app', ownership: 'c' },
  ];
  const spec = { prune: { enabled: true, dataKinds: ['Namespace'] } };
  const inventory = new AddonInventory({ metadata: { name: 'shop' }, spec, status: { inventory: stored } } as any);
  expect(inventory.entries).toEqual(stored);

  const labels = { 'platform.nebua.io/addon': 'shop' };
  const deleted: string[] = [];
  const installer: any = {
    find: async (entry) => ({ ...entry, metadata: { ...entry.metadata, labels } }),
    delete: async ({ kind }) => deleted.push(kind),
  };
  await inventory.prune(installer, []);
  expect(deleted).toEqual(['ConfigMap']);
  expect(inventory.entries).toEqual(stored.slice(0, 2).map((entry) => ({ ...entry, retained: true })));
});
