import { containerOf, envOf, MANAGED_DATABASE, platformWith, renderWith } from '../../../../../support/ilm/platforms';

test.each([
  [undefined, 'ilm-db-pooler'],
  [{ instances: 2 }, 'ilm-db-pooler'],
  [{ managed: false }, 'ilm-db-rw'],
])('with pgBouncer %j, clients connect to %s', (pgBouncer, host) => {
  const { database, workloads } = renderWith(platformWith(MANAGED_DATABASE, { database: { pgBouncer } }));
  expect(envOf(containerOf(workloads, 'core')).JDBC_URL).toContain(`//${host}:5432/ilm?`);
  expect(database.some(({ kind }) => kind === 'Pooler')).toBe(host === 'ilm-db-pooler');
});
