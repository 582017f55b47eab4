import { byFileStem } from '../../../../src/channels/gitops/files';
import { configMap } from '../../../support/environment';

test('awkward names give distinct, portable file names', () => {
  const names = ['a:b', 'a/b', 'A', 'a', '../up', `${'x'.repeat(250)}1`, `${'x'.repeat(250)}2`];
  const stems = [...byFileStem(names.map((name) => configMap(name, 'ns'))).keys()];
  expect(stems).toHaveLength(names.length);
  for (const stem of stems) expect(stem).toMatch(/^configmap\.ns\.[a-z0-9._-]{1,130}$/);
});
