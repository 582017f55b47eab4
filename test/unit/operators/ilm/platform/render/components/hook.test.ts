import { X509Certificate } from 'node:crypto';
import { eventually } from '../../../../../../../src/testing/eventually';
import { IlmCore } from '../../../../../../support/ilm/core';
import * as given from '../../../../../../support/ilm/platforms';
import { issueCertificate } from '../../../../../../support/upstream-operators/x509';

const AWKWARD = `O'Brien "Žofie" $(touch pwned) \`id\` $HOME $$ \\n %s & ; {"uuid":\nJSON\n`;
const authority = issueCertificate({ commonName: 'ca', isCA: true });
const issue = (notAfter?: Date) => issueCertificate({ commonName: 'admin', notAfter }, authority).cert;
const [first, second, third] = [issue(), issue(), issue()] as [string, string, string];
const askFor = (pem: string) => ({ certificate: { fingerprint: new X509Certificate(pem).fingerprint256 } });

function scriptOf(file: string, ...patches: object[]): string {
  const platform = given.platformWith(given.MANAGED_KEYCLOAK, given.EDGE, given.GENERATED_ADMIN, ...patches);
  return given.find(given.renderWith(platform).configMaps, 'ConfigMap', 'ilm-core-scripts').data[file];
}

let ilm: IlmCore;
beforeEach(async () => {
  ilm = Object.assign(await IlmCore.start(), { trusted: authority.cert });
});
afterEach(() => ilm.stop());

describe('register-admin.sh', () => {
  const start = (ADMIN_CERT: string, registerAdmin = {}) =>
    ilm.runScript(scriptOf('register-admin.sh', { registerAdmin }), { ADMIN_CERT });
  const passes = async (...args: Parameters<typeof start>) => {
    const result = await start(...args);
    expect(result).toMatchObject({ code: 0 });
    return result.stderr;
  };
  const SUPERADMIN = { username: 'Administrator', roles: ['superadmin'] };

  test('registers a superadmin with no email address, once auth answers', async () => {
    let outage = 6;
    ilm.fails = (call) => call === 'GET /auth/roles' && outage-- > 0 && 503;
    await passes(first, { email: '' });
    expect(ilm.signIn(first)).toMatchObject(SUPERADMIN);
  });

  test('takes awkward names as they are, and the first certificate of a chain however it is saved', async () => {
    const names = { username: AWKWARD, name: AWKWARD, lastName: AWKWARD, email: 'a+b@example.com' };
    const saved = (pem: string) => `\uFEFFsubject=CN = admin\n${pem}${authority.cert}`.replaceAll('\n', '\r\n');
    const expected = { username: AWKWARD, firstName: AWKWARD, lastName: AWKWARD, email: 'a+b@example.com' };
    await passes(saved(first), names);
    expect(ilm.signIn(first)).toMatchObject(expected);
    await passes(new X509Certificate(second).raw.toString('base64'), { ...names, ...askFor(second) });
    expect(ilm.signIn(second)).toMatchObject({ ...expected, certificateUuid: expect.any(String) });
    expect(ilm.people).toHaveLength(1);
  });

  test('does nothing until the certificate is issued', async () => {
    await passes('');
    expect([ilm.people, ilm.roles.length]).toEqual([[], 3]);
  });

  test('a deleted administrator does not come back, under any name', async () => {
    await passes(first);
    ilm.deleteUser('Administrator');
    await passes(first);
    await passes(second, { username: 'another' });
    expect(ilm.people).toEqual([]);
  });

  test.each<[string, () => unknown, string]>([
    ['the same certificate', () => ilm.addUser(SUPERADMIN, first), first],
    ['another certificate', () => ilm.addUser(SUPERADMIN, second), first],
    ['a certificate that has expired', () => ilm.addUser(SUPERADMIN, first), issue(new Date(0))],
    ['the administrator deleted', () => ilm.addUser({ ...SUPERADMIN, username: 'successor' }), first],
    ['the administrator disabled', () => ilm.addUser({ ...SUPERADMIN, enabled: false }), first],
    [
      "an ordinary user of the administrator's name",
      () => [ilm.addUser({ username: 'Administrator' }), ilm.addUser({ ...SUPERADMIN, username: 'successor' })],
      first,
    ],
    ["the certificate in someone else's hands", () => ilm.addUser({ username: 'renamed' }, first), first],
    ['localhost turned off', () => (ilm.disableLocalhostUser = true), first],
  ])('a core that was set up before the record starts unchanged, with %s', async (_, setUp, certificate) => {
    setUp();
    const before = structuredClone(ilm.users);
    await passes(certificate);
    expect(ilm.users).toEqual(before);
    expect(ilm.roles.map(({ name }) => name)).toContain('first-administrator-registered');
  });

  test('tells an expired certificate from a user who exists, and registers its successor', async () => {
    expect(await start(issue(new Date(0)))).toMatchObject({ code: 1, stderr: expect.stringContaining('has expired') });
    await passes(first);
    expect(ilm.signIn(first)).toMatchObject(SUPERADMIN);
  });

  test('fails while nobody could sign in, and finishes a registration that stopped half way', async () => {
    ilm.fails = (call) => call === 'assign role' && 500;
    expect(await start(first)).toMatchObject({ code: 1, stderr: expect.stringContaining('HTTP 500') });
    expect(ilm.people).toMatchObject([{ roles: [] }]);
    ilm.fails = () => false;
    await passes(first);
    expect(ilm.signIn(first)).toMatchObject(SUPERADMIN);
  });

  test('with a password too, both lead to one user, whichever is first', async () => {
    const both = { password: { enabled: true, secretRef: 'password' } };
    const claims = { sub: 'id', username: 'administrator', roles: ['superadmin'] };
    ilm.createUnknownUsers = true;
    const byPassword = ilm.signInWithToken(claims);
    await passes(first, both);
    expect(ilm.signIn(first)).toBe(byPassword);

    ilm.deleteUser('administrator');
    ilm.roles.pop();
    await passes(first, both);
    expect(ilm.signInWithToken(claims)).toBe(ilm.signIn(first));
  });

  describe('a new certificate', () => {
    beforeEach(() => passes(first));

    test('is not given unasked, nor when another was asked for', async () => {
      await passes(second);
      await passes(second, askFor(third));
      expect([ilm.signIn(first), ilm.signIn(second)]).toEqual([expect.objectContaining(SUPERADMIN), undefined]);
    });

    test('is given when asked for, once, and the rest of the user stays', async () => {
      const groups = ['{a}]', 'b'].map((name) => ({ uuid: crypto.randomUUID(), name }));
      const user = Object.assign(ilm.people[0]!, { groups, description: AWKWARD, email: 'changed@example.com' });
      const { certificateFingerprint, certificateUuid, ...rest } = structuredClone(user);
      await passes(second, askFor(second));
      expect([ilm.signIn(first), ilm.signIn(second)]).toEqual([undefined, expect.objectContaining(rest)]);
      expect([...ilm.inventory.values()].map(({ userUuid }) => userUuid)).toEqual([undefined, user.uuid]);

      ilm.deleteUser('Administrator');
      await passes(second, askFor(second));
      expect(ilm.people).toEqual([]);
    });

    test("keeps the user's custom attributes", async () => {
      const customAttributes = [{ name: 'department' }];
      Object.assign(ilm.people[0]!, { customAttributes });
      expect(await passes(second, askFor(second))).toContain("not in core's inventory");
      expect(ilm.signIn(second)).toMatchObject({ customAttributes });
    });

    test.each<[string, () => unknown]>([
      ['deleted', () => ilm.deleteUser('Administrator')],
      ['disabled and demoted', () => Object.assign(ilm.people[0]!, { enabled: false, roles: [] })],
    ])('lets an administrator back in who was %s, with localhost turned off', async (_, lockOut) => {
      lockOut();
      ilm.disableLocalhostUser = true;
      await passes(second, askFor(second));
      expect(ilm.signIn(second)).toMatchObject({ ...SUPERADMIN, certificateUuid: expect.any(String) });
    });

    test('that cannot be given does not stop core, and is tried again at the next start', async () => {
      ilm.addUser({ username: 'holder' }, second);
      expect(await passes(second, askFor(second))).toContain('another user has the certificate');
      ilm.deleteUser('holder');
      ilm.fails = (call) => call.startsWith('PUT /auth/users') && 500;
      expect(await passes(second, askFor(second))).toContain('HTTP 500');
      expect(ilm.signIn(first)).toMatchObject(SUPERADMIN);
      ilm.fails = () => false;
      await passes(second, askFor(second));
      expect(ilm.signIn(second)).toMatchObject(SUPERADMIN);
    });
  });
});

describe('register-internal-keycloak.sh', () => {
  const script = scriptOf('register-internal-keycloak.sh', { feAdministrator: { url: { base: "/it's $(here)" } } });
  const clientSecret = `a"b\\c'$(d)%s`;
  const start = async (secret = clientSecret) => (await ilm.runScript(script, { INTERNAL_OAUTH_SECRET: secret })).code;

  test('sends browsers to the public address, and core to the Service', async () => {
    const [outside, inside] = ['https://pki.example.com', 'http://ilm-keycloak-service.pki:8080'].map(
      (base) => `${base}/kc/realms/ilm`,
    );
    expect(await start()).toBe(0);
    expect(ilm.provider).toEqual({
      issuerUrl: outside,
      clientId: 'ilm',
      clientSecret,
      authorizationUrl: `${outside}/protocol/openid-connect/auth`,
      tokenUrl: `${inside}/protocol/openid-connect/token`,
      logoutUrl: `${outside}/protocol/openid-connect/logout`,
      jwkSetUrl: `${inside}/protocol/openid-connect/certs`,
      scope: ['openid'],
      audiences: ['ilm'],
      postLogoutUrl: "https://pki.example.com/it's $(here)/",
      skew: 60,
    });
  });

  test('fails while Keycloak is down and nobody could sign in', async () => {
    ilm.keycloakIsUp = false;
    expect(await start()).toBe(1);
  });

  test.each<[string, () => unknown]>([
    ['the provider', () => start('earlier')],
    ['a superadmin', () => ilm.addUser({ username: 'someone', roles: ['superadmin'] })],
  ])('lets a core start that has %s, and registers Keycloak when that is back', async (_, setUp) => {
    await setUp();
    ilm.keycloakIsUp = false;
    expect(await start()).toBe(0);
    ilm.keycloakIsUp = true;
    await eventually(async () => expect(ilm.provider).toMatchObject({ clientSecret }));
  });

  test('lets a core start whose localhost is turned off', async () => {
    ilm.disableLocalhostUser = true;
    expect(await start()).toBe(0);
  });
});
