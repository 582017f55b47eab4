import { Router } from '../../../../../src/operators/forge/instance/router';
import { checkInstance } from '../../../../../src/operators/forge/instance/spec';

/** Choosing a backend sends no request. */
const route = (settings: object, namespace = 'a') =>
  new Router({ url: 'https://forge.example.com', token: 't', ...settings } as any).backendOf(
    {} as any,
    { metadata: { namespace }, spec: {} } as any,
  );
const problems = (spec: object) => checkInstance({ tokenSecretRef: { name: 's', key: '' }, ...spec } as any);

test('the default backend serves the named namespaces alone', async () => {
  const settings = { allowedNamespaces: 'team-a, team-b' };
  await expect(route(settings, 'team-b')).resolves.toBeDefined();
  await expect(route(settings, 'team')).rejects.toMatchObject({ reason: 'BackendNotAllowed' });
});

test.each([
  'http://forge-web.forge.svc.cluster.local:8013',
  'http://Forge-Web.forge.svc',
  'http://forge-web:8013',
  'http://127.0.0.1:8013',
  'http://[::1]',
  'https://forge.example.com',
])('a token may go to %s', async (url) => {
  await expect(route({ url })).resolves.toBeDefined();
  expect(problems({ url })).toEqual([]);
});

test.each([
  'http://forge.example.com',
  'http://forge.example',
  'http://forge.svc.example.com',
  'http://127.0.0.1.example.com',
  'http://forge.svc@example.com',
  'http://192.0.2.1',
  'http://[2001:db8::1]',
])('a token goes to %s only when the user says so', async (url) => {
  await expect(route({ url })).rejects.toThrow('FORGE_ALLOW_PLAIN_HTTP');
  expect(problems({ url })).toMatchObject([{ path: ['spec', 'url'] }]);
  await expect(route({ url, allowPlainHttp: true })).resolves.toBeDefined();
  expect(problems({ url, allowPlainHttp: true })).toEqual([]);
});
