import { valuesOf } from '../../../../src/operators/chart/values';

test('overrides win over the spec, as text, with variables expanded', () => {
  const spec = { image: { tag: 'mine', pullPolicy: 'Always' }, env: [{ name: 'A' }] };
  const overrides = { 'image.tag': '${TAG}-$FLAVOUR$UNSET', 'env[0].value': 'a,b=c', 'labels.a\\.b/c': '1' };
  expect(valuesOf(spec, overrides, { TAG: '1.2', FLAVOUR: 'slim' })).toEqual({
    image: { tag: '1.2-slim', pullPolicy: 'Always' },
    env: [{ name: 'A', value: 'a,b=c' }],
    labels: { 'a.b/c': '1' },
  });
});
