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

test('a stage waits until the one before it is gone, whatever the order of the inventory', async () => {
  const entry = (apiVersion: string, kind: string, name = 'app') => ({ apiVersion, kind, name, origin: 'created' });
  const stored = [
    entry('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'pools.example.k8s.io'),
    entry('example.k8s.io/v1', 'Pool'),
    entry('apps/v1', 'Deployment'),
    entry('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding'),
    entry('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration'),
  ];
  const spec = { prune: { enabled: true } };
  const inventory = new AddonInventory({ metadata: { name: 'shop' }, spec, status: { inventory: stored } } as any);
  const labels = { 'platform.nebua.io/addon': 'shop' };
  const deleted: string[] = [];
  let isFinalized = false;
  const installer: any = {
    async find({ metadata, ...type }) {
      if (type.kind !== 'Pool') return { ...type, metadata: { ...metadata, labels } };
      const deletionTimestamp = deleted.includes('Pool') ? 'now' : undefined;
      return isFinalized
        ? undefined
        : { ...type, metadata: { ...metadata, labels, finalizers: ['a'], deletionTimestamp } };
    },
    delete: async ({ kind }) => deleted.push(kind),
  };
  for (let pass = 0; pass < 2; pass++) expect(await inventory.prune(installer, [])).toMatchObject([{ kind: 'Pool' }]);
  expect([deleted, inventory.entries.length]).toEqual([['Pool'], 5]);
  isFinalized = true;
  expect(await inventory.prune(installer, [])).toEqual([]);
  expect(deleted).toEqual(['Pool', 'ValidatingWebhookConfiguration', 'Deployment', 'ClusterRoleBinding']);
});
