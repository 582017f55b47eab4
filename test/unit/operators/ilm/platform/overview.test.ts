import { platformOverview } from '../../../../../src/operators/ilm/platform/overview';
import { platformWith } from '../../../../support/ilm/platforms';

test('the overview says how to install a missing operator, and how to read the password', () => {
  const platform: any = platformWith({
    keycloak: { mode: 'managed', managed: {} },
    registerAdmin: {
      enabled: true,
      certificate: { enabled: false },
      password: { enabled: true, secretRef: 'first', passwordKey: 'pass.txt' },
    },
  });
  platform.status = {
    conditions: [
      { type: 'KeycloakReady', reason: 'KeycloakOperatorNotInstalled' },
      { type: 'EdgeReady', reason: 'GatewayAPINotInstalled' },
    ],
  };
  const { parts, notes } = platformOverview(platform);
  expect(parts!.filter(({ command }) => command)).toMatchObject([
    { name: 'Keycloak', command: 'keelson install upstream' },
  ]);
  expect(notes!.at(-1)!.command).toBe(
    `kubectl -n ${platform.metadata.namespace} get secret first -o 'jsonpath={.data.pass\\.txt}' | base64 -d`,
  );
});
