import { checkLogins } from '../../../../../../src/operators/ilm/platform/controller/sign-in';
import { needsOf } from '../../../../../../src/operators/ilm/platform/needs';
import * as given from '../../../../../support/ilm/platforms';

const { platformWith } = given;

describe('white space', () => {
  const platform = platformWith(given.MANAGED_KEYCLOAK, given.PROXIES, {
    common: { trustedCertificates: { secretRef: 'ca' } },
    core: { secretRefs: [{ name: 'files', type: 'volume', mountPath: '/files', keys: [{ secretKey: 'file' }] }] },
    registerAdmin: { enabled: true, username: 'admin', password: { enabled: true, secretRef: 'first' } },
  });

  async function reported(value: string, username = 'admin'): Promise<string[]> {
    const { inputs } = needsOf(platform);
    const setCondition = jest.fn();
    const read = async (_, name: string) => {
      const keys = inputs!.filter((input) => input.name === name).flatMap(({ keys }) => keys);
      return { kind: 'Secret', stringData: Object.fromEntries(keys.map((key) => [key, value])) };
    };
    const spec = { ...platform.spec, registerAdmin: { ...platform.spec.registerAdmin, username } };
    const pass = { read, setCondition, event() {}, removeCondition() {} };
    await checkLogins(pass as any, { ...platform, spec } as any);
    return /value: (.*)\. Remove/.exec(setCondition.mock.calls[0]?.[0].message)?.[1]!.split(', ') ?? [];
  }

  test.each(['value\n', 'value\r\n', ' value', '\uFEFFvalue'])(
    'as in %j is reported for each login and key',
    async (value) => {
      expect(await reported(value)).toEqual([
        ...['db', 'mq'].flatMap((name) => [`key username of Secret ${name}`, `key password of Secret ${name}`]),
        'key securityApiKey of Secret bootstrap',
        'key tokenSigningKey of Secret bootstrap',
        'key password of Secret first',
      ]);
    },
  );

  test('is fine inside a value, and not around a user name', async () => {
    expect([await reported('two words'), await reported('x', 'admin ')]).toEqual([[], ['spec.registerAdmin.username']]);
  });
});
