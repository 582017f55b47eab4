import { checkPlatform } from '../../../../../../src/operators/ilm/platform/check';
import { portInHost } from '../../../../../../src/operators/ilm/platform/guards/addresses';
import { platformWith } from '../../../../../support/ilm/platforms';

test.each([
  ['db.example.com:5432', true],
  ['10.0.0.1:5432', true],
  ['[fd00::1]:5432', true],
  ['db.example.com', false],
  ['fd00::1', false],
  ['[fd00::1]', false],
])('the host %s holds a port: %s', (host, hasPort) => {
  const platform = platformWith();
  platform.spec.database.host = host;
  expect(checkPlatform(platform).map(({ path }) => path.join('.'))).toEqual(hasPort ? ['spec.database.host'] : []);
  expect(portInHost({ platform })?.reason).toBe(hasPort ? 'PortInHost' : undefined);
});
