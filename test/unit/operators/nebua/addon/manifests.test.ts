import { readManifests } from '../../../../../src/operators/nebua/addon/manifests';

test('an object is there twice even if only one copy names the target namespace', () => {
  const text = [undefined, 'shop']
    .map((namespace) => JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'app', namespace } }))
    .join('\n---\n');
  const read = (target) => readManifests('addon', [{ name: 'all.yaml', text }], target);
  expect(() => read('shop')).toThrow('holds ConfigMap shop/app twice');
  expect(read('other').stages.flat()).toHaveLength(2);
});
