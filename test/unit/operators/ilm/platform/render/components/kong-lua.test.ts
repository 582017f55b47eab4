import { eventually } from '../../../../../../../src/testing/eventually';
import { certificateCoreReads, type Kong, kongConfigOf, runEcho, runKong, send } from '../../../../../../support/kong';
import { describeWith } from '../../../../../../support/needs';
import * as given from '../../../../../../support/ilm/platforms';

const { EDGE, GENERATED_ADMIN, MANAGED_KEYCLOAK, platformWith, preview } = given;
const FROM_LOOPBACK = { gateway: { trustedIps: ['127.0.0.0/8'] } };
const IN_NAMESPACE = { networkPolicy: { ingressNamespace: 'edge' } };

// Its base64 has each character that needs care.
const DER = Buffer.from('3082fbefbeffff00aa01', 'hex');
const BASE64 = DER.toString('base64');
const PEM = `-----BEGIN CERTIFICATE-----\n${BASE64}\n-----END CERTIFICATE-----\n`;
const ESCAPED = encodeURIComponent(PEM);

describeWith(['nginx'], "Kong's guard, run by nginx", () => {
  let echo: Awaited<ReturnType<typeof runEcho>>;
  const running = new Map<string, Kong>();

  beforeAll(async () => void (echo = await runEcho()));
  afterAll(async () => {
    await Promise.all([...running.values()].map((kong) => kong.stop()));
    echo.stop();
  });

  async function kongFor(patches: object[]): Promise<Kong> {
    const key = JSON.stringify(patches);
    if (!running.has(key)) running.set(key, await runKong(preview(platformWith(...patches)), () => echo.port));
    return running.get(key)!;
  }
  const call = async (patches: object[], path: string, headers = {}) =>
    send({ port: (await kongFor(patches)).port, path, headers });

  test.each([
    '/api/v1/local',
    '/api/v1/local/admins',
    '/api/v1/local/admins?x=1',
    '/api/v1/LOCAL/admins',
    '/api/V1/local/admins',
    '/api/v1/%6cocal/admins',
    '/api/v1/%256cocal/admins',
    '/api//v1///local/admins',
    '/api/v1/./local/admins',
    '/api/v2/../v1/local/admins',
    '/api/v2/%2e%2e/v1/local/admins',
    '/api/v2/x/%252e%252e/%252e%252e/v1/local/admins',
    '/api/v2/x/..;/..;/v1/local/admins',
    '/api/v2/x/..%2f..%2fv1/local/admins',
    '/api/v2/x/..\\..\\v1/local/admins',
    '/api/v2/x/%2525252525252e',
    '/api;a/v1/local/admins',
    '/api/v1;a/local/admins',
    '/api/v1;%2Fa/local/admins',
    '/api/v1/;/local/admins',
    '/api/v1%2Flocal/admins',
    '/api/v1\\local/admins',
    '/login/..;/v1/local/admins',
    '/administrator/../api/v1/local/admins',
  ])('%s does not reach core', async (path) => {
    expect(await call([], path)).toMatchObject({ status: 404, echoed: undefined });
  });

  test.each([
    '/api',
    '/api/v1/locations',
    '/api/v1/auth/profile?next=/api/v1/local/../x',
    '/api/v1/protocols/scep/a%20b/pkiclient.exe',
    '/api/v1/protocols/acme/a%2Fb;c/directory',
    '/api/v1/certificates/local',
    '/api/oauth2/my%20provider/jwkSet',
    '/api/v1/protocols/cmp/.well-known',
  ])('%s reaches core as it is', async (path) => {
    expect((await call([], path)).echoed.url).toBe(path);
  });

  const addressSeen = async (patches: object[], forwarded: string, path = '/api/v1/info') => {
    const headers = { 'x-forwarded-for': forwarded, 'x-real-ip': '127.0.0.1', forwarded: 'for=127.0.0.1' };
    const seen = (await call(patches, path, headers)).echoed.headers;
    expect(seen).not.toHaveProperty('forwarded');
    return seen['x-forwarded-for'];
  };

  test.each([
    ['127.0.0.1, 203.0.113.7', '203.0.113.7'],
    [', 2001:db8::7', '2001:db8::7'],
    ['::ffff:203.0.113.7', '203.0.113.7'],
    ...[
      '127.0.0.1',
      '127.9.9.9',
      '127.1',
      '2130706433',
      '0',
      '0.0.0.0',
      '::',
      '::1',
      '::ffff:7f00:1',
      '',
      'localhost',
    ].map((local) => [local, '192.0.2.1']),
  ])('an edge that forwards "%s" has core see %s', async (forwarded, expected) => {
    expect(await addressSeen([FROM_LOOPBACK], forwarded)).toBe(expected);
  });

  test("a caller that is no edge cannot name its address, on either of core's services", async () => {
    expect([await addressSeen([], '203.0.113.7'), await addressSeen([], '127.0.0.1', '/login')]).toEqual([
      '192.0.2.1',
      '192.0.2.1',
    ]);
  });

  const edge = (settings: object, ...more: object[]) => [EDGE, GENERATED_ADMIN, { edge: settings }, ...more];
  const own = (encoding: string) => [
    { gateway: { trustedEdge: { cidrs: ['10.0.0.0/8'], header: 'X-Cert', encoding } } },
  ];
  const TRAEFIK = edge({ className: 'traefik' }, IN_NAMESPACE);
  const NGINX = edge({ className: 'nginx' });
  const ENVOY = edge({ type: 'gatewayAPI', gatewayAPI: { gatewayClassName: 'eg' } }, IN_NAMESPACE);
  const ROUTE = edge({ type: 'route', listenerClientAuth: 'existing' });
  const certificateSeen = async (patches: object[], headers: object, name = 'ssl-client-cert') =>
    (await call(patches, '/api/v1/info', headers)).echoed.headers[name];

  test.each([
    ['Traefik, with a chain', TRAEFIK, { 'X-Forwarded-Tls-Client-Cert': `${BASE64},AAAA`, 'ssl-client-cert': 'AAAA' }],
    ['ingress-nginx', NGINX, { 'ssl-client-cert': ESCAPED }],
    ['Envoy Gateway', ENVOY, { 'x-forwarded-client-cert': `Hash=ab12;Cert="${ESCAPED}"` }],
    ['a Route', ROUTE, { 'ssl-client-cert': BASE64 }],
    ['an edge that leaves + in PEM', own('pem'), { 'x-cert': ESCAPED.replaceAll('%2B', '+') }],
    ['an edge that form-encodes PEM', own('pem'), { 'x-cert': ESCAPED.replaceAll('%20', '+') }],
    ['an edge that quotes base64', own('base64'), { 'x-cert': `"${BASE64}"` }],
    ['an edge that escapes base64', own('base64'), { 'x-cert': encodeURIComponent(BASE64) }],
  ])('the certificate from %s reaches core in a form that it reads', async (_, patches, headers) => {
    expect(certificateCoreReads(await certificateSeen(patches, headers))).toEqual(DER);
  });

  const EVERY_HEADER = {
    'ssl-client-cert': ESCAPED,
    'x-forwarded-tls-client-cert': BASE64,
    'x-forwarded-client-cert': `Cert="${ESCAPED}"`,
  };

  test.each([
    ['no edge', [GENERATED_ADMIN], EVERY_HEADER],
    ['an unknown edge', edge({ className: 'haproxy' }, IN_NAMESPACE), EVERY_HEADER],
    ['Traefik in an unknown namespace', edge({ className: 'traefik' }), EVERY_HEADER],
    ['ingress-nginx that asks for no certificate', [EDGE, { edge: { className: 'nginx' } }], EVERY_HEADER],
    ["Traefik, in core's header", TRAEFIK, { 'ssl-client-cert': ESCAPED }],
    ['Traefik, spelt with underscores', TRAEFIK, { X_Forwarded_Tls_Client_Cert: BASE64 }],
    ['Traefik, given twice', TRAEFIK, { 'x-forwarded-tls-client-cert': [BASE64, BASE64] }],
    ['a Route without a certificate', ROUTE, { 'ssl-client-cert': '' }],
    ['Envoy, with two certificates', ENVOY, { 'x-forwarded-client-cert': `Cert="AAAA",Hash=1;Cert="${ESCAPED}"` }],
  ])('behind %s, core gets no certificate', async (_, patches, headers) => {
    expect(await certificateSeen(patches, headers)).toBeUndefined();
  });

  test("core's own header name is guarded too, and stays text in Lua", async () => {
    const named = { core: { clientCertHeader: 'X-Own' } };
    const headers = { 'x-own': ESCAPED };
    expect(await certificateSeen([named], headers, 'x-own')).toBeUndefined();
    expect(await certificateSeen([named, IN_NAMESPACE], headers, 'x-own')).toBe(ESCAPED);
    expect(await certificateSeen([{ core: { clientCertHeader: '")error("é\\' } }], EVERY_HEADER)).toBeUndefined();
  });

  test.each([
    ['/kc/realms/ilm/protocol/openid-connect/auth', 200],
    ['/kc/resources/abc/login/keycloak/css/login.css', 200],
    ['/kc/', 404],
    ['/kc/admin/', 404],
    ['/kc/metrics', 404],
    ['/kc/realms/master/protocol/openid-connect/token', 404],
    ['/kc/realms/ilm2/', 404],
    ['/kc/realms/ilm/../master/', 404],
    ['/kc/resources/..;/admin/', 404],
    ['/kc/resources/..%2Fadmin/', 404],
  ])('of Keycloak, %s is answered with %d', async (path, status) => {
    expect((await call([MANAGED_KEYCLOAK, EDGE], path)).status).toBe(status);
  });

  test("Keycloak's console is published to the given ranges, and the realm to all", async () => {
    const keycloakConsole = { expose: true, sourceRanges: ['203.0.113.0/24'] };
    const patches = [MANAGED_KEYCLOAK, EDGE, FROM_LOOPBACK, { gateway: { keycloakConsole } }];
    const status = async (path: string, from: string) =>
      (await call(patches, path, { 'x-forwarded-for': from })).status;
    expect(await status('/kc/admin/', '203.0.113.7')).toBe(200);
    expect(await status('/kc/admin/', '203.0.113.7, 198.51.100.1')).toBe(403);
    expect(await status('/kc/realms/master/', '198.51.100.1')).toBe(403);
    expect(await status('/kc/realms/ilm/account', '198.51.100.1')).toBe(200);
  });

  test('the logs name the request and hold no credential', async () => {
    const patches = [{ gateway: { logging: { request: true } } }];
    await call(patches, '/api/login/oauth2/code/internal?code=hidden', {
      authorization: `Basic ${btoa('hidden:hidden')}`,
      cookie: 'SESSION=hidden',
      referer: 'https://example.com/?session_code=hidden',
      'x-api-key': 'hidden',
      'user-agent': 'a browser',
    });
    const kong = await kongFor(patches);
    await eventually(() => {
      expect(kong.logs()).toContain('"GET /api/login/oauth2/code/internal HTTP/1.1" 200');
      expect(kong.logs()).toContain('log.request.uri=/api/login/oauth2/code/internal\n');
    });
    expect(kong.logs()).toContain('log.request.headers.user-agent=a browser');
    expect(kong.logs()).not.toMatch(/hidden|Basic|from-the-server|\[error\]/);
  });
});

test("Kong's admin listener is off, and nothing names its port", () => {
  const objects = preview(platformWith());
  expect(given.envOf(given.containerOf(objects, 'api-gateway')).KONG_ADMIN_LISTEN).toBe('off');
  expect(JSON.stringify(objects)).not.toMatch(/\b(8001|8444)\b/);
});

test.each([
  [{}, undefined, undefined],
  [{ origins: ['*'] }, undefined, undefined],
  [{ origins: ['*'] }, 'pki.example.com', ['https://pki.example.com']],
  [{ origins: ['https://a.example.com', '*'] }, undefined, ['https://a.example.com']],
  [{}, '*.example.com', ['https://[^.]+\\.example\\.com']],
])('CORS %j at host %s allows %j, and never every origin', (cors, hostName, origins) => {
  const platform = platformWith({ common: { hostName }, gateway: { cors: { enabled: true, ...cors } } });
  expect(kongConfigOf(preview(platform)).plugins?.map(({ config }: any) => config.origins)).toEqual(
    origins && [origins],
  );
});
