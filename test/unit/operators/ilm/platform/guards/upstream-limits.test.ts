import { find, MANAGED_BROKER, MANAGED_DATABASE, MANAGED_KEYCLOAK } from '../../../../../support/ilm/platforms';
import { says } from '../fixtures';
import { forecast } from './fixtures';

const postgres = (managed: object) => [MANAGED_DATABASE, { database: { managed } }];
const broker = (managed: object) => [MANAGED_BROKER, { messaging: { managed } }];
const keycloak = (managed: object) => [MANAGED_KEYCLOAK, { keycloak: { managed } }];
const annotated = (key: string, value: string) => ({ metadata: { annotations: { [key]: value } } });

const ENGINES = {
  PostgreSQL: [postgres, (ran) => ({ Cluster: { status: { pgDataImageInfo: { majorVersion: Number(ran) } } } })],
  RabbitMQ: [broker, (ran) => ({ RabbitmqCluster: annotated('rabbitmq.com/version', ran) })],
  Keycloak: [keycloak, (ran) => ({ Keycloak: annotated('otilm.com/keycloak-version', ran) })],
};

test.each([
  ['PostgreSQL', '18', '18', '17', ['EngineDowngradeForbidden']],
  ['PostgreSQL', '18', '18.3', '18.1', []],
  ['PostgreSQL', '17', '71', '17', []],
  ['PostgreSQL', '18', '18', 'latest', ['VersionUnreadable']],
  ['RabbitMQ', '4.3.1', '4.3.1', '3.13.7', ['EngineDowngradeForbidden']],
  ['RabbitMQ', '4.3.1', '4.3.1', '4.2.6', ['EngineDowngradeForbidden']],
  ['RabbitMQ', '4.3.1', '3.13.7', '4.3.1', []],
  ['RabbitMQ', '4.2.6', '4.3.99', '4.2.6', []],
  ['RabbitMQ', '4.1.8', '4.1.8', '4.3.1', ['UpgradeStepRequired']],
  ['RabbitMQ', '3.12.14', '3.12.14', '4.0.9', ['UpgradeStepRequired']],
  ['RabbitMQ', '3.9.29', '3.9.29', '3.10.25', []],
  ['RabbitMQ', '3.13.7', '3.13.7', '4.2.6', ['MajorUpgradeNeedsAck']],
  ['RabbitMQ', '4.2.6', '4.2.6', '4.3.1', []],
  ['RabbitMQ', '4.2.6', '4.2.6', '4', ['VersionUnreadable']],
  ['RabbitMQ', '4.2.6', '4', '4', []],
  ['Keycloak', '26.6', '26.6.3', '26.4.0', ['EngineDowngradeForbidden']],
  ['Keycloak', '26.4', '26.44.0', '26.4.0', []],
  ['Keycloak', '26.6', '26.6.3', 'nightly', ['VersionUnreadable']],
])('%s %s has run: from %s to %s meets %j', async (name, ran, from, to, expected) => {
  const [spec, live] = ENGINES[name];
  const { reasons } = await forecast(spec({ version: from }), spec({ version: to }), { live: live(ran) });
  expect(reasons).toEqual(expected);
});

test('a restored database allows the Keycloak of its time', async () => {
  const at = (version: string) => [MANAGED_DATABASE, ...keycloak({ version })];
  const reasonsWith = async (Cluster: object) =>
    (await forecast(at('26.6.3'), at('26.4.0'), { live: { Cluster } })).reasons;
  expect(await reasonsWith(annotated('otilm.com/keycloak-version', '26.6'))).toEqual(['EngineDowngradeForbidden']);
  expect(await reasonsWith({})).toEqual([]);
});

test('removing a version keeps the image', async () => {
  const { objects, reasons } = await forecast(
    [...broker({ version: '3.13.7' }), ...keycloak({ version: '25.0.6' })],
    [MANAGED_BROKER, MANAGED_KEYCLOAK],
  );
  expect(reasons).toEqual([]);
  expect(find(objects!, 'RabbitmqCluster', 'ilm-messaging').spec.image).toBe('rabbitmq:3.13.7-management');
  expect(find(objects!, 'Keycloak', 'ilm-keycloak').spec).toMatchObject({
    image: 'quay.io/keycloak/keycloak:25.0.6',
    startOptimized: false,
  });
});

describe.each([
  ['database', postgres],
  ['broker', broker],
])('the 1Gi of the %s', (_, spec) => {
  test.each([
    [{ size: '1G' }, ['StorageCannotShrink']],
    [{ size: '1024Mi' }, []],
    [{ size: '1100M' }, []],
    [{ storageClass: 'fast' }, ['StorageClassChanged']],
  ])('changed to %j meets %j', async (storage, expected) => {
    expect((await forecast(spec({}), spec({ storage }))).reasons).toEqual(expected);
  });
});

test('the broker loses no node, but a spec that its operator turned down can be corrected', async () => {
  expect((await forecast(broker({ replicas: 3 }), broker({}))).reasons).toEqual(['BrokerCannotShrink']);
  const live = { RabbitmqCluster: { status: says('ReconcileSuccess False FailedReconcilePVC') } };
  expect((await forecast(broker({ storage: { size: '1Ti' } }), broker({}), { live })).reasons).toEqual([]);
});

test.each([
  ['True', ['RealmCannotBeRenamed']],
  ['False', []],
])('another realm name, with the import Done %s, meets %j', async (done, expected) => {
  const live = { KeycloakRealmImport: { status: says(`Done ${done}`) } };
  const { reasons } = await forecast(keycloak({}), [...keycloak({}), { keycloak: { realm: 'other' } }], { live });
  expect(reasons).toEqual(expected);
});
