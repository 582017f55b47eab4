import { maskedPatch } from '../../../../src/review/diff/patch';

test("a patch shows which of a Secret's keys change, and no value or copy of one", () => {
  const secret = (data: object, annotations = {}) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'login', annotations },
    data,
  });
  const copies = { 'kubectl.kubernetes.io/last-applied-configuration': 'hush', 'example.com/original': 'hush' };
  const patch = maskedPatch(
    secret({ kept: 'hush', moved: 'hush-1', old: 'hush' }, copies),
    secret({ kept: 'hush', moved: 'hush-2', new: 'hush' }),
  );
  expect(patch).not.toContain('hush');
  expect(patch.split('\n')).toEqual(
    expect.arrayContaining([
      '   kept: (masked)',
      '-  moved: (masked, before)',
      '+  moved: (masked, after)',
      '-  old: (masked)',
      '+  new: (masked)',
    ]),
  );
});
