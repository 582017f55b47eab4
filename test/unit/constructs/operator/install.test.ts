import { olmInstall } from '../../../../src/channels/olm/strategy';
import { mirrored } from '../../../../src/core/operator/site';
import { Testing } from 'cdk8s';
import { Construct } from 'constructs';
import { chartValues } from '../../../../src/channels/helm/values';
import { valuesSchema } from '../../../../src/channels/helm/values-files';
import { installObjects, OperatorInstall } from '../../../../src/constructs/operator/install';
import { displayName } from '../../../../src/core/objects';
import { ilm } from '../../../../src/operators/ilm/definition';
import { ofKind, podOf, sample } from '../../../support/sample-operator';

const image = 'registry.example.com/sample:1';
const install = (options = {}) => installObjects(sample, { image, ...options });

test("ILM's install has the original release manifest's names and selector", () => {
  const objects = installObjects(ilm, { image });
  expect(objects.map(displayName)).toEqual(
    expect.arrayContaining([
      'Namespace ilm-operator-system',
      'ServiceAccount ilm-operator-system/ilm-operator-controller-manager',
      'ClusterRole ilm-operator-manager-role',
      'ClusterRoleBinding ilm-operator-manager-rolebinding',
      'RoleBinding ilm-operator-system/ilm-operator-leader-election-rolebinding',
      'ClusterRoleBinding ilm-operator-metrics-auth-rolebinding',
      'ClusterRole ilm-operator-connector-viewer-role',
      'Service ilm-operator-system/ilm-operator-controller-manager-metrics-service',
      'Deployment ilm-operator-system/ilm-operator-controller-manager',
    ]),
  );
  expect(ofKind(objects, 'Deployment')[0].spec.selector).toEqual({
    matchLabels: { 'app.kubernetes.io/name': 'ilm-operator', 'control-plane': 'controller-manager' },
  });
  expect(ofKind(objects, 'Service')[0].spec.ports).toMatchObject([{ name: 'https', port: 8443 }]);
});

test('nothing depends on the construct path', () => {
  const options = { image, podDisruptionBudget: true, serviceMonitor: true };
  const chart = Testing.chart();
  new OperatorInstall(new Construct(chart, 'deep'), 'renamed', { operator: sample, ...options });
  expect(chart.toJson()).toEqual(install(options));
});

test.each([
  [{ crds: false }, ['CustomResourceDefinition']],
  [{ createNamespace: false }, ['Namespace']],
  [{ serviceAccount: { create: false } }, ['ServiceAccount']],
  [{ metrics: false }, ['Service']],
  [{ rbac: false }, ['ClusterRole', 'ClusterRoleBinding', 'Role', 'RoleBinding']],
])('%j leaves out %j', (options, kinds) => {
  const left = new Set(install(options).map(({ kind }) => kind));
  expect([...new Set(install().map(({ kind }) => kind))].filter((kind) => !left.has(kind)).sort()).toEqual(kinds);
});

test('scheduling and resources reach the pod whole, with fields newer than 1.28', () => {
  const term = { topologyKey: 'zone', labelSelector: {}, matchLabelKeys: ['pod-template-hash'] };
  const scheduling = {
    nodeSelector: { constructor: 'yes' },
    tolerations: [{ operator: 'Exists' }],
    affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } },
    priorityClassName: 'high',
  };
  const resources = { limits: { memory: '1Gi' } };
  const pod = podOf(install({ ...scheduling, resources, imagePullSecrets: ['a', 'b'] }));
  expect(pod).toMatchObject({ ...scheduling, imagePullSecrets: [{ name: 'a' }, { name: 'b' }] });
  expect(pod.containers[0].resources).toEqual(resources);
});

test('only given settings are set, as literal text or by reference', () => {
  const settings = { enabled: false, greeting: '$(POD_NAME) $$', token: { name: 'mine', key: 'k' } };
  expect(podOf(install({ settings })).containers[0].env.slice(2)).toEqual([
    { name: 'ENABLED', value: 'false' },
    { name: 'GREETING', value: '$$(POD_NAME) $$$$' },
    { name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'mine', key: 'k' } } },
  ]);
});

test('a user id is fixed only where the stock Node image would start as root', () => {
  const userOf = (options: object) => podOf(installObjects(sample, options)).securityContext.runAsUser;
  expect([userOf({ image }), userOf({ openshift: true }), userOf({})]).toEqual([undefined, undefined, 65532]);
});

test.each([
  [{}, { port: 'https', scheme: 'https' }],
  [{ watchNamespace: 'team' }, { port: 'https', scheme: 'https' }],
  [{ metrics: { secure: false } }, { port: 'metrics', scheme: undefined }],
])('with %j the ServiceMonitor scrapes as the operator serves', (options, expected) => {
  const objects = install({ ...options, serviceMonitor: true });
  const { port, scheme } = ofKind(objects, 'ServiceMonitor')[0].spec.endpoints[0];
  expect({ port, scheme }).toEqual(expected);
  expect(ofKind(objects, 'Service')[0].spec.ports[0].name).toBe(port);
  expect(podOf(objects).containers[0].args).toContain(`--metrics-secure=${scheme === 'https'}`);
});

test('a ServiceMonitor with a tokenSecret reads no file of Prometheus', () => {
  const [endpoint] = ofKind(install({ serviceMonitor: { tokenSecret: 'scraper' } }), 'ServiceMonitor')[0].spec
    .endpoints;
  expect(endpoint.authorization).toEqual({ credentials: { name: 'scraper', key: 'token' } });
  expect(endpoint).not.toHaveProperty('bearerTokenFile');
});

test.each([{}, { metrics: true }, { metrics: { port: 9443 } }])(
  'with %j an OLM bundle serves secure metrics',
  (options) => {
    const { deployments, clusterPermissions } = olmInstall(sample, { image, ...options }).strategy;
    expect(deployments[0].spec.template.spec!.containers[0].args).toContain('--metrics-secure=true');
    expect(clusterPermissions[0].rules.flatMap(({ resources }) => resources)).toContain('tokenreviews');
  },
);

test('the default Node image is pinned by digest, in a mirror too', () => {
  const pinned = podOf(installObjects(sample)).containers[0].image;
  expect(mirrored({ registry: { mirror: 'r.example' } }, pinned)).toMatch(
    /^r\.example\/library\/node:.*@sha256:[0-9a-f]{64}$/,
  );
});

test('a confined install has nothing cluster-wide unless a controller declared it', () => {
  const operator = { ...sample, controllers: sample.controllers.slice(0, 1) };
  const objects = installObjects(operator, { image, watchNamespace: 'team' });
  expect(objects.filter(({ kind }) => kind.startsWith('Cluster'))).toEqual([]);
});

test('two confined installs share no object', () => {
  const names = ['a', 'b'].flatMap((team) =>
    install({ namespace: team, watchNamespace: team, crds: false }).map(displayName),
  );
  expect(new Set(names).size).toBe(names.length);
});

test.each([
  [{ replica: 2 }, 'unknown field "replica"; did you mean "replicas"?'],
  [{ resources: { limit: {} } }, 'resources: unknown field "limit"'],
  [{ env: { TOKEN: 'a' } }, 'env.TOKEN: the install sets this'],
  [{ namespace: 'Team A' }, 'namespace: must be one name'],
  [{ watchNamespace: '' }, 'watchNamespace: must be one name'],
  [{ settings: { limit: 10 } }, 'settings.limit: Too big'],
  [{ settings: { token: 'hunter2' } }, 'settings.token: is secret'],
  [{ replicas: 2, leaderElection: false }, 'needs leader election'],
  [{ metrics: false, serviceMonitor: true }, 'a ServiceMonitor needs metrics'],
  [{ metrics: { secure: false }, serviceMonitor: { tokenSecret: 'a' } }, 'a tokenSecret needs secure metrics'],
  [{ metrics: { port: 8081 } }, 'cannot share port 8081'],
  [{ bundle: { url: 'https://example.com/b', sha256: 'a'.repeat(64) } }, 'not both'],
  [{ image: undefined, bundle: { url: 'https://me:pw@example.com/b', sha256: '' } }, /user name.*\n.*hexadecimal/],
])('%j is refused', (options, message) => {
  expect(() => install(options)).toThrow(message);
});

test('an operator with files of its own is delivered only as an image', () => {
  expect(() => installObjects({ ...sample, imageFiles: () => ({}) })).toThrow('give an image');
});

test.each([
  [/^[a-z]+$/, '^[a-z]+$'],
  [/^(?!-)[a-z-]+$/i, undefined],
])(
  'a setting that the reconciler would refuse by %s is refused first, and in the chart if Helm can',
  (pattern, inChart) => {
    const word = {
      type: 'string',
      env: 'WORD',
      default: 'a',
      description: 'A word.',
      format: { pattern, expected: 'a word' },
    } as const;
    const operator = { ...sample, settings: { word } };
    expect(() => installObjects(operator, { image, settings: { word: '-1' } })).toThrow(
      'settings.word: must be a word',
    );
    expect(podOf(installObjects(operator, { image, settings: { word: 'b' } })).containers[0].env).toContainEqual({
      name: 'WORD',
      value: 'b',
    });
    const schema = JSON.parse(valuesSchema(chartValues(operator))).properties.settings.properties.word;
    expect(schema.pattern).toBe(inChart);
  },
);
