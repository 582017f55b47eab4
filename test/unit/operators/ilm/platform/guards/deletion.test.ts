import { madeOrTookUp } from '../../../../../../src/operators/ilm/platform/guards/deletion';
import { says } from '../fixtures';

const bornOn = (day: number): any => ({ metadata: { creationTimestamp: `2027-01-0${day}T00:00:00Z` } });
const REACHED = says('DatabaseReady False WaitingForDatabase');

test.each([
  ['was refused from the start', says('Degraded True AnotherPlatformExists'), 1, false],
  ['was refused, and is older than the Cluster', says('Degraded True AnotherPlatformExists'), 3, false],
  ['had no pass', undefined, 1, false],
  ['was refused before it ran on retained data', REACHED, 1, false],
  ['has only run on an external database', { observedVersion: '2.19.0' }, 1, false],
  ['made the Cluster, and never ran', REACHED, 2, true],
  ['has run on retained data', { ...REACHED, observedVersion: '2.19.0' }, 1, true],
])('a Platform that %s', (_, status, day, expected) => {
  expect(madeOrTookUp({ ...bornOn(2), status }, 'database', [bornOn(day)])).toBe(expected);
});
