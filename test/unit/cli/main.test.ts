import { keelson } from '../../support/cli';

test.concurrent.each([
  ['package forge --as olm --bundle-image=', 'not an image reference'],
  ['install upstream --namespace x', '--namespace is not for "upstream"'],
  ['install upstream --skip cert-manger', 'cert-manager'],
  ['install nebua --timeout soon', 'whole number of seconds'],
  ['uninstall ilm --skip keycloak', '--skip is only for "upstream"'],
])('"%s" is a wrong call', async (call, message) => {
  expect(await keelson(call.split(' '))).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
