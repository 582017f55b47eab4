import {
  MANAGED_BROKER,
  MANAGED_DATABASE,
  MANAGED_KEYCLOAK,
  platformWith,
  renderWith,
} from '../../../../../support/ilm/platforms';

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
