import { MANAGED_KEYCLOAK, platformWith, renderWith } from '../../../../../support/ilm/platforms';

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
