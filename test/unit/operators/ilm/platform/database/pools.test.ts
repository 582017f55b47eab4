import { connectionsNeeded } from '../../../../../../src/operators/ilm/platform/database/pools';
import { MANAGED_DATABASE, MANAGED_KEYCLOAK, platformWith, renderWith } from '../../../../../support/ilm/platforms';

const withDatabase = (managed: object, ...more: object[]) =>
  platformWith(MANAGED_DATABASE, { database: { managed } }, ...more);
const rendered = (platform, database?: any, facts = {}): any[] => renderWith(platform, { database, ...facts }).database;
const live = (spec: object) => ({ cluster: { metadata: {}, spec } as any });

describe('connections', () => {
  const limitOf = (cluster) => Number(cluster.spec.postgresql?.parameters.max_connections ?? 100);

  test.each([1, 2, 5])('%i pooler pods fit a new Cluster, and a running one that keeps its setting', (instances) => {
    const platform = withDatabase({}, { database: { pgBouncer: { instances } } });
    const [created, pooler] = rendered(platform);
    expect(pooler.spec.pgbouncer.parameters.default_pool_size).toBe('100');
    expect(limitOf(created)).toBeGreaterThan((instances + 1) * 100);

    for (const postgresql of [undefined, { parameters: { max_connections: '220' } }]) {
      const [cluster, { spec }] = rendered(platform, live({ postgresql }));
      expect(cluster.spec.postgresql).toEqual(postgresql);
      expect(spec.pgbouncer.parameters.default_pool_size * instances).toBeLessThanOrEqual(limitOf(cluster) - 20);
    }
  });

  test("the user's pool size is kept within a share, and the user's limit is followed", () => {
    const pgBouncer = { instances: 2, parameters: { default_pool_size: '150' } };
    expect(limitOf(rendered(withDatabase({}, { database: { pgBouncer } }))[0])).toBe(470);
    const overrides = { spec: { postgresql: { parameters: { max_connections: '120' } } } };
    const [cluster, pooler] = rendered(withDatabase({ overrides }, { database: { pgBouncer } }));
    expect(limitOf(cluster)).toBe(120);
    expect(pooler.spec.pgbouncer.parameters).toMatchObject({ default_pool_size: '150', max_db_connections: '50' });
  });

  test('without a pooler, every pod of every client counts, at the most that it may scale to', () => {
    const platform = withDatabase({}, MANAGED_KEYCLOAK, {
      database: { pgBouncer: { managed: false } },
      core: { autoscaling: { maxReplicas: 5 } },
    });
    expect(connectionsNeeded(platform.spec)).toBe(5 * 40 + 10 + 100 + 100 + 20);
    expect(limitOf(rendered(platform)[0])).toBe(6 * 40 + 2 * (10 + 100 + 100) + 20);
  });
});
