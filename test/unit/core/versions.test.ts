import { isOlderVersion } from '../../../src/core/versions';

test.each([
  ['1.9.0', '1.10.0'],
  ['1.0.0-rc.1', '1.0.0'],
  ['1.0.0-rc.2', 'v1.0.0-rc.10'],
  ['1.0.0+build', '1.0.1-rc.1'],
])('%s is older than %s', (a, b) => {
  expect([isOlderVersion(a, b), isOlderVersion(b, a), isOlderVersion(a, a)]).toEqual([true, false, false]);
});
