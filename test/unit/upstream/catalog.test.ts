import { UPSTREAM_OPERATORS, upstreamServing } from '../../../src/upstream/catalog';

test.each([
  ['cert-manager.io/v1', 'ClusterIssuer', 'certManager'],
  ['rabbitmq.com/v1beta1', 'RabbitmqCluster', 'rabbitMq'],
  ['rabbitmq.com/v1beta1', 'Queue', 'rabbitMqTopology'],
  ['cluster.x-k8s.io/v1beta1', 'Cluster', undefined],
  ['v1', 'Secret', undefined],
])('%s %s is served by %s', (apiVersion, kind, name) => {
  expect(upstreamServing({ apiVersion, kind })?.name).toBe(name);
});

test('no two operators claim the same name, id or API group', () => {
  for (const field of ['name', 'id', 'apiGroups'] as const) {
    const claimed = UPSTREAM_OPERATORS.flatMap((operator) => operator[field]);
    expect(claimed).toEqual([...new Set(claimed)]);
  }
});

test('each operator is listed after those that it requires', () => {
  UPSTREAM_OPERATORS.forEach(({ requires = [] }, index) => {
    expect(UPSTREAM_OPERATORS.slice(0, index)).toEqual(expect.arrayContaining(requires.map((each) => each.operator)));
  });
});
