import { SECRET } from '../../../../../src/core/builtin-types';
import { readingOnce } from '../../../../../src/operators/ilm/platform/live';

test('one observation sees one version of a Secret, although it changes meanwhile', async () => {
  let version = 0;
  const view = readingOnce({ read: async () => ++version } as any);
  expect([await view.read(SECRET, 'key'), await view.read(SECRET, 'key'), await view.read(SECRET, 'other')]).toEqual([
    1, 1, 2,
  ]);
});
