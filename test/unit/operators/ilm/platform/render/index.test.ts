import { renderTopology } from '../../../../../../src/operators/ilm/platform/render';
import { findVersion } from '../../../../../../src/operators/ilm/platform/versions';
import * as given from '../../../../../support/ilm/platforms';

const { MANAGED_BROKER, MANAGED_DATABASE, MANAGED_KEYCLOAK, platformWith, renderWith } = given;

test.each([
  [undefined, 'ilm-db-pooler'],
  [{ instances: 2 }, 'ilm-db-pooler'],
  [{ managed: false }, 'ilm-db-rw'],
])('with pgBouncer %j, clients connect to %s', (pgBouncer, host) => {
  const { database, workloads } = renderWith(platformWith(MANAGED_DATABASE, { database: { pgBouncer } }));
  expect(given.envOf(given.containerOf(workloads, 'core')).JDBC_URL).toContain(`//${host}:5432/ilm?`);
  expect(database.some(({ kind }) => kind === 'Pooler')).toBe(host === 'ilm-db-pooler');
});

describe('overrides', () => {
  const renderWithOverrides = (part: string, overrides: object) =>
    renderWith(
      platformWith(MANAGED_DATABASE, MANAGED_BROKER, MANAGED_KEYCLOAK, { [part]: { managed: { overrides } } }),
    );

  test('are merged into the main object', () => {
    const overrides = { metadata: { labels: { team: 'pki' } }, spec: { storage: { resizeInUseVolumes: false } } };
    expect(renderWithOverrides('database', overrides).database[0]).toMatchObject({
      metadata: { name: 'ilm-db', labels: { team: 'pki', 'app.kubernetes.io/instance': 'ilm' } },
      spec: { storage: { size: '1Gi', resizeInUseVolumes: false } },
    });
  });

  test.each([
    [
      'database',
      { spec: { bootstrap: { initdb: { owner: 'x' } } } },
      'ManagedDatabaseError',
      'spec.bootstrap.initdb.owner',
    ],
    ['database', { instances: 3 }, 'ManagedDatabaseError', 'check instances'],
    ['messaging', { metadata: { namespace: 'other' } }, 'ManagedMessagingError', 'metadata.namespace'],
    ['keycloak', { kind: 'Secret' }, 'ManagedKeycloakError', 'kind'],
    ['keycloak', { spec: { db: {} } }, 'ManagedKeycloakError', 'spec.db'],
  ])('of the %s may not be %j', (part, overrides, reason, message) => {
    expect(() => renderWithOverrides(part, overrides)).toThrow(
      expect.objectContaining({ reason, message: expect.stringContaining(message) }),
    );
  });
});

describe('broker topology', () => {
  const topologyOf = (version: string, ...patches: object[]) => {
    const { vhost, topology } = renderTopology(platformWith(MANAGED_BROKER, ...patches), findVersion(version)!);
    return [...vhost, ...topology];
  };
  const names = (objects: any[], kind: string) => objects.filter((o) => o.kind === kind).map((o) => o.metadata.name);

  test.each([
    ['2.17.0', 'ilm-messaging-vhost', [1, 1, 7, 6]],
    ['2.18.0', 'ilm-messaging-vhost', [5, 2, 10, 9]],
    ['2.19.0', 'ilm-messaging-default-vhost', [5, 2, 11, 10]],
  ])('%s has %s, with users, exchanges, queues and bindings %j', (version, vhost, counts) => {
    const objects = topologyOf(version);
    expect(names(objects, 'Vhost')).toEqual([vhost]);
    expect(['User', 'Exchange', 'Queue', 'Binding'].map((kind) => names(objects, kind).length)).toEqual(counts);
  });

  test('the two sides of a migration share only their Users', () => {
    const old = topologyOf('2.18.0');
    const shared = topologyOf('2.19.0').filter(({ kind, metadata }) => given.find(old, kind, metadata.name));
    expect(shared).toEqual(old.filter(({ kind }) => kind === 'User'));
  });

  test("a vhost of the user's keeps the plain names", () => {
    const objects = topologyOf('2.19.0', { messaging: { virtualHost: '/' } });
    expect(names(objects, 'Binding')).toContain('ilm-messaging-binding-ilm-core-audit-logs');
  });
});

describe("the user's realm", () => {
  const platform = platformWith(MANAGED_KEYCLOAK, {
    keycloak: { managed: { realmImport: { configMapRef: 'realm' } } },
  });
  const realmFrom = (data: Record<string, string>) =>
    (renderWith(platform, { configMaps: { realm: data } }).realmImport[0] as any).spec.realm;

  test('waits for its ConfigMap', () => {
    expect(renderWith(platform).realmImport).toEqual([]);
  });

  test('gets a name and our client, unless it has them', () => {
    const realm = realmFrom({ 'realm.json': '\uFEFF{"displayName": "Ours",\r\n"clients": [{"clientId": "other"}]}' });
    expect(realm).toMatchObject({
      realm: 'ilm',
      displayName: 'Ours',
      clients: [{ clientId: 'other' }, { clientId: 'ilm' }],
    });
    expect(realmFrom({ 'realm.json': '{"clients": [{"clientId": "ilm"}]}' }).clients).toEqual([{ clientId: 'ilm' }]);
  });

  test.each([
    [{ other: '{}' }, 'has no key realm.json; add it, or name another key'],
    [{ 'realm.json': '{"secret": hunter2' }, 'must hold one realm, as a JSON object, under realm.json'],
    [{ 'realm.json': '[{}]' }, 'must hold one realm, as a JSON object, under realm.json'],
    [{ 'realm.json': '{"realm": "other"}' }, 'holds another realm than spec.keycloak.realm names; make the two agree'],
  ])('is refused as %j', (data, why) => {
    const message = `spec.keycloak.managed.realmImport: ConfigMap realm ${why}`;
    expect(() => realmFrom(data)).toThrow(expect.objectContaining({ reason: 'ManagedKeycloakError', message }));
  });
});
