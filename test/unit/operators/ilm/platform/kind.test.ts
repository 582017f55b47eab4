import { formatPath } from '../../../../../src/core/json';
import { resourceSchema, toCrd } from '../../../../../src/definition/crd';
import type { OpenApiSchema } from '../../../../../src/definition/openapi';
import { admit } from '../../../../../src/definition/validation/admit';
import { platformKind } from '../../../../../src/operators/ilm/platform/kind';
import * as given from '../../../../support/ilm/platforms';

const { EDGE, GENERATED_ADMIN, MANAGED_BROKER, MANAGED_DATABASE, MANAGED_KEYCLOAK, PROXIES, platformWith } = given;

test('the CRD fits client-side apply, and describes every field', () => {
  const undescribed = ({ properties = {}, items }: OpenApiSchema, path: string): string[] => [
    ...(items ? undescribed(items, path) : []),
    ...Object.entries(properties).flatMap(([key, field]) => [
      ...(field.description ? [] : [`${path}.${key}`]),
      ...undescribed(field, `${path}.${key}`),
    ]),
  ];
  expect(Buffer.byteLength(JSON.stringify(toCrd(platformKind)))).toBeLessThan(256 * 1024);
  expect(undescribed(resourceSchema(platformKind), '')).toEqual(['.metadata']);
});

test.each([
  [{ database: { name: '' } }, 'database.host, database.name and'],
  [{ database: { mode: 'managed' } }, 'database.managed is required'],
  [{ messaging: { credentials: null } }, 'messaging.host and'],
  [{ messaging: { mode: 'managed' } }, 'messaging.managed is required'],
  [{ messaging: { managed: { storage: { size: '1Gi' }, drainTimeout: '1d' } } }, 'must be a duration'],
  [{ keycloak: { mode: 'managed' } }, 'keycloak.managed is required'],
  [{ provisioning: { mode: 'deploy' } }, 'provisioning.deploy is required'],
  [{ ...PROXIES, messaging: { brokerType: 'servicebus' } }, 'needs messaging.brokerType rabbitmq'],
  [{ core: { instanceId: 0, replicas: 2 } }, 'set core.replicas to 1'],
  [{ core: { instanceId: 0, autoscaling: { maxReplicas: 2 } } }, 'remove core.autoscaling'],
  [{ core: { instanceId: 0 }, highAvailability: { enabled: true } }, 'with highAvailability.enabled'],
  [{ core: { timeQualityMonitor: { enabled: true } } }, 'timeQualityMonitor.credentials.secretRef is required'],
  [{ edge: { enabled: true } }, 'edge.host or common.hostName'],
  [{ edge: { type: 'gatewayAPI' } }, 'gatewayClassName or'],
  [{ edge: { tls: { source: 'letsEncrypt' } } }, 'letsEncrypt.email is required'],
  [{ edge: { tls: { source: 'issuerRef' } } }, 'issuerRef is required'],
  [{ edge: { tls: { source: 'secret' } } }, 'edge.tls.secretRef is required'],
  [{ registerAdmin: { certificate: {} } }, 'certificate.secretRef is required'],
  [{ registerAdmin: { enabled: true, certificate: { enabled: false } } }, 'needs a way to sign in'],
  [{ ...MANAGED_KEYCLOAK, registerAdmin: { password: { enabled: true } } }, 'password.secretRef is required'],
  [{ registerAdmin: { password: { enabled: true, secretRef: 'a' } } }, 'needs keycloak.mode managed'],
])('an admission rule refuses %j', (patch, message) => {
  const { problems } = admit(platformKind, given.rawPlatform(patch));
  expect(problems.map((problem) => problem.message)).toEqual([expect.stringContaining(message)]);
});

test.each([
  [[{ version: '2.19' }], 'spec.version'],
  [[MANAGED_DATABASE, { database: { managed: { storage: { size: '10 GB' } } } }], 'spec.database.managed.storage.size'],
  [[MANAGED_DATABASE, { database: { tls: {} } }], 'spec.database.tls'],
  [
    [MANAGED_KEYCLOAK, { keycloak: { managed: { overrides: { spec: { proxy: {} } } } } }],
    'spec.keycloak.managed.overrides',
  ],
  [[{ auth: { autoscaling: { minReplicas: 3, maxReplicas: 2 } } }], 'spec.auth.autoscaling.minReplicas'],
  [[PROXIES, { provisioning: { deploy: { replicas: -1 } } }], 'spec.provisioning.deploy.replicas'],
  [[{ gateway: { service: { port: 8100 } } }], 'spec.gateway.service.port'],
  [[{ common: { volumes: { name: 'a' } } }], 'spec.common.volumes'],
  [[{ core: { sidecars: ['a'] } }], 'spec.core.sidecars[0]'],
])('offline checks refuse %j at %s', (patches, field) => {
  expect(platformKind.check!(platformWith(...patches)).map(({ path }) => formatPath(path))).toEqual([field]);
});

test('a name is refused where a Service derived from it would be', () => {
  const problems = (name: string, patch: object) => platformKind.check!({ ...platformWith(patch), metadata: { name } });
  expect(problems('pki.example', {})).toEqual([]);
  expect(problems('pki.example', MANAGED_DATABASE)).toHaveLength(1);
  expect(problems('a'.repeat(47), MANAGED_DATABASE)).toEqual([]);
  expect(problems('a'.repeat(48), MANAGED_DATABASE)).toHaveLength(1);
});

test.each([
  [[], []],
  [[EDGE], ['certManager']],
  [[EDGE, { edge: { tls: { source: 'secret', secretRef: 'tls' } } }], []],
  [[EDGE, { edge: { type: 'gatewayAPI', gatewayAPI: { parentRef: { name: 'shared' } } } }], []],
  [[GENERATED_ADMIN], ['certManager']],
  [
    [MANAGED_DATABASE, MANAGED_KEYCLOAK],
    ['cloudNativePg', 'keycloak'],
  ],
  [[MANAGED_BROKER], ['certManager', 'rabbitMq', 'rabbitMqTopology']],
])('%j needs the upstream operators %j', (patches, upstream) => {
  expect(platformKind.needs!(platformWith(...patches)).upstream).toEqual(upstream);
});

test('the inputs are the Secrets and keys that nothing generates', () => {
  const platform = platformWith(MANAGED_BROKER, EDGE, GENERATED_ADMIN, {
    database: { credentials: { passwordKey: 'pw' } },
  });
  expect(platformKind.needs!(platform).inputs).toEqual([
    { kind: 'Secret', name: 'db', keys: ['username', 'pw'], field: 'spec.database.credentials' },
  ]);
});

test('data is retained where something is managed and deletion was not asked for', () => {
  const retains = (...patches: object[]) => platformKind.retainsData!(platformWith(...patches));
  expect([retains(), retains(MANAGED_BROKER), retains(MANAGED_BROKER, { deletionPolicy: 'Delete' })]).toEqual([
    false,
    true,
    false,
  ]);
});

test('the outputs are the URL and the names of the credential Secrets', () => {
  expect(platformKind.outputs!(platformWith(MANAGED_DATABASE, MANAGED_KEYCLOAK, EDGE, GENERATED_ADMIN))).toStrictEqual({
    url: 'https://pki.example.com/administrator/',
    secrets: {
      database: 'ilm-db-app',
      messaging: 'mq',
      keycloakAdmin: 'ilm-keycloak-initial-admin',
      adminCertificate: 'admin-certificate-secret',
    },
  });
});
