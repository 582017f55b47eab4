import { readManifests } from '../../../../../src/operators/nebua/addon/manifests';

test('an object is there twice even if only one copy names the target namespace', () => {
  const text = [undefined, 'shop']
    .map((namespace) => JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'app', namespace } }))
    .join('\n---\n');
  const read = (target) => readManifests('addon', [{ name: 'all.yaml', text }], target);
  expect(() => read('shop')).toThrow('holds ConfigMap shop/app twice');
  expect(read('other').stages.flat()).toHaveLength(2);
});

describe("an add-on's manifests", () => {
  const read = (text: string) => readManifests('a', [{ name: 'all.yaml', text }], 'default');
  const one = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n';

  test('keep their revision through comments, line ends and what kubectl get adds', () => {
    const saved = `\uFEFF# note\n---\n${one.replace('a}', 'a, resourceVersion: "5"}')}---\n`.replaceAll('\n', '\r\n');
    expect(read(saved).revision).toBe(read(one).revision);
    expect(read(`${one}data: {a: b}`).revision).not.toBe(read(one).revision);
  });

  test.each([
    ['# nothing', 'holds no objects'],
    [`${one}---\n${one}`, 'ConfigMap a twice'],
    [`${one.replace('ConfigMap', 'Secret')}stringData: {pin: 1234}`, 'stringData.pin is not text'],
  ])('%j is refused', (text, message) => expect(() => read(text)).toThrow(message));
});
