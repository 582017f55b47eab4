import { fingerprintOf } from '../../../../../../src/operators/ilm/platform/encryption/fingerprint';
import { observe } from '../../../../../../src/operators/ilm/platform/live';
import { renderPlatform } from '../../../../../../src/operators/ilm/platform/render';
import { DEFAULT_VERSION } from '../../../../../../src/operators/ilm/platform/versions';
import {
  containerOf,
  envOf,
  find,
  MANAGED_DATABASE,
  platformWith,
  renderWith,
} from '../../../../../support/ilm/platforms';

const RECORD = 'otilm.com/encryption-key';
const FIELD = { database: { encryptionKey: { secretRef: 'mine' } } };
const managed = (settings: object) => ({ database: { managed: settings } });
const RESTORE = managed({ restore: { volumeSnapshot: 'last' } });

const object = (kind: string, name: string, metadata = {}, rest = {}) => ({
  kind,
  metadata: { name, uid: name, ...metadata },
  ...rest,
});
const secret = (name: string, stringData: object) => object('Secret', name, {}, { stringData });
const generated = (encryptionKey = 'generated') => secret('ilm-encryption-key', { encryptionKey });
const mine = (encryptionKey = 'mine') => secret('mine', { encryptionKey });
const cluster = (record?: string) =>
  object('Cluster', 'ilm-db', { annotations: record && { [RECORD]: record } }, { spec: {} });
const snapshot = (labels: object) => object('VolumeSnapshot', 'last', { labels });

function liveCore(...patches: object[]) {
  const core = find(renderWith(platformWith(...patches)).workloads, 'Deployment', 'core');
  return { ...core, metadata: { ...core.metadata, annotations: { 'keelson.dev/owner': 'Platform/ilm' } } };
}

/** What a pass decides in a namespace of these objects. The cache lacks those of `uncached`. */
async function pass(patches: object[], objects: any[] = [], { uncached = [], isServed = true, status }: any = {}) {
  const platform = { ...platformWith(...patches), status };
  const among = (all: any[]) => (type, name) => find(all, type.kind, name);
  const view: any = {
    object: platform,
    get: among(objects),
    list: (type) => objects.filter(({ kind }) => kind === type.kind),
    read: async (type, name) => among([...objects, ...uncached])(type, name),
    isServed: () => isServed,
  };
  const facts = await observe(view, { version: DEFAULT_VERSION, operatorNamespace: 'operators' });
  const { workloads, database } = renderPlatform(platform, facts);
  const variable = envOf(containerOf(workloads, 'core')).ENCRYPTION_KEY;
  return { ...facts.encryption!, gets: variable?.secretKeyRef?.name ?? variable, cluster: database[0] as any };
}

const KEYS = {} as Record<'generated' | 'mine', string>;
beforeAll(async () =>
  Object.assign(KEYS, { generated: await fingerprintOf('generated'), mine: await fingerprintOf('mine') }),
);

test('fingerprints are stored with data, so they never change', async () => {
  expect(await fingerprintOf('mine')).toBe('d6c1f6f7c8de4639');
});

describe('a key is generated', () => {
  test('for a database that initdb is about to make, and recorded on it and its snapshots', async () => {
    expect(await pass([MANAGED_DATABASE])).toMatchObject({ generates: true, gets: 'ilm-encryption-key' });
    const overrides = { metadata: { annotations: null }, spec: { backup: { volumeSnapshot: { labels: null } } } };
    const platform = platformWith(MANAGED_DATABASE, managed({ backup: { schedule: '@daily' } }));
    platform.spec.database.managed!.overrides = overrides;
    const [{ metadata, spec }]: any[] = renderWith(platform, { encryption: { record: 'abc' } }).database;
    expect([metadata.annotations[RECORD], spec.backup.volumeSnapshot.labels[RECORD]]).toEqual(['abc', 'abc']);
  });

  const orphan = object('PersistentVolumeClaim', 'ilm-db-2', { labels: { 'cnpg.io/cluster': 'ilm-db' } });
  const bootstrap = (way: object) => managed({ overrides: { spec: { bootstrap: way } } });
  test.each([
    ['an external database', [], [], {}],
    ['a Cluster from before', [MANAGED_DATABASE], [cluster()], {}],
    ['a Cluster that the cache lacks', [MANAGED_DATABASE], [], { uncached: [cluster()] }],
    ['volumes that a Cluster has left', [MANAGED_DATABASE], [orphan], {}],
    ['a backup from before', [MANAGED_DATABASE, RESTORE], [snapshot({ 'otilm.com/platform-version': '2.19.0' })], {}],
    ['a recovery in the overrides', [MANAGED_DATABASE, bootstrap({ recovery: { source: 'old' } })], [], {}],
    ['an import in the overrides', [MANAGED_DATABASE, bootstrap({ initdb: { import: {} } })], [], {}],
  ])('never for %s, which stays on the public one', async (_, patches, objects, options) => {
    const { generates, gets, record, hold } = await pass(patches, objects, options);
    expect({ generates, gets, record, hold }).toEqual({ record: 'public' });
  });

  test('only once, even where the cache lacks it', async () => {
    const decided = await pass([MANAGED_DATABASE], [], { uncached: [generated()] });
    expect(decided).toMatchObject({ record: KEYS.generated, gets: 'ilm-encryption-key' });
    expect(decided.generates).toBeUndefined();
  });

  test('not before Clusters can be seen, and core cannot start meanwhile', async () => {
    const vacant = await pass([MANAGED_DATABASE], [], { isServed: false });
    expect([vacant.generates, vacant.record, vacant.gets]).toEqual([undefined, undefined, 'ilm-encryption-key']);
    expect((await pass([MANAGED_DATABASE], [secret('ilm-db-app', {})], { isServed: false })).hold).toBeDefined();
  });
});

describe("the user's own variable wins", () => {
  const variable = [{ name: 'ENCRYPTION_KEY', value: 'mine' }];
  const sources = [
    secret('vars', { ENCRYPTION_KEY: 'mine', other: 'mine' }),
    object('ConfigMap', 'vars', {}, { data: { ENCRYPTION_KEY: 'mine' } }),
  ];
  const whole = [{ name: 'vars', type: 'env' }];
  test.each([
    [{ additionalEnv: variable }, 'mine'],
    [{ core: { env: variable } }, 'mine'],
    [{ core: { env: [{ name: 'SECRETS_ENCRYPTION_KEY', value: 'mine' }] } }, undefined],
    [{ core: { secretRefs: [{ ...whole[0], keys: [{ secretKey: 'other', envVar: 'ENCRYPTION_KEY' }] }] } }, 'vars'],
    [{ core: { secretRefs: whole } }, undefined],
    [{ core: { configMapRefs: whole } }, undefined],
    [{ common: { additionalEnvFrom: { secrets: ['vars'] } } }, undefined],
    [{ common: { additionalEnvFrom: { configMaps: ['vars'] } } }, undefined],
  ])('as %j', async (route, expected) => {
    for (const objects of [[], [cluster()], [cluster(KEYS.mine), generated()]]) {
      const { gets, record, generates, mismatch } = await pass([MANAGED_DATABASE, route], [...sources, ...objects]);
      expect({ gets, record, generates, mismatch }).toEqual({ gets: expected, record: KEYS.mine });
    }
  });

  test('over the key of the data, which stays on record and is reported', async () => {
    const decided = await pass([MANAGED_DATABASE, { additionalEnv: variable }], [cluster(KEYS.generated), generated()]);
    expect(decided).toMatchObject({ gets: 'mine', record: KEYS.generated, mismatch: expect.any(String) });
  });

  test.each([
    ['an external database', [], []],
    ['a Cluster from before', [MANAGED_DATABASE], [cluster()]],
  ])('over the public key of a core that runs on %s, which has no record yet', async (_, patches, objects) => {
    const decided = await pass([...patches, { additionalEnv: variable }], [...objects, liveCore()]);
    expect(decided).toMatchObject({ gets: 'mine', record: 'public', mismatch: expect.any(String) });
  });

  test('so a new external database stops the pass, before it has a version, while a source is missing', async () => {
    const patches = [FIELD, { core: { secretRefs: whole } }];
    expect((await pass(patches, [mine()])).hold?.isFault).toBe(true);
    expect(await pass(patches, [mine(), secret('vars', { A: 'b' })])).toMatchObject({ gets: 'mine' });
  });

  test('so nothing is decided while one of its possible sources is missing', async () => {
    const route = { core: { secretRefs: whole } };
    const { hold, generates } = await pass([MANAGED_DATABASE, route]);
    expect([hold?.isFault, generates]).toEqual([false, undefined]);
    expect((await pass([route])).hold).toBeUndefined();
    expect((await pass([MANAGED_DATABASE, route], [secret('vars', { A: 'b' })])).generates).toBe(true);
  });

  test('and removing it does not put core on another key', async () => {
    const before = liveCore({ additionalEnv: variable });
    expect((await pass([], [before])).hold?.isFault).toBe(true);
    expect((await pass([MANAGED_DATABASE], [before, cluster()])).hold?.isFault).toBe(true);
    expect(await pass([FIELD], [before, mine()])).toMatchObject({ gets: 'mine', record: KEYS.mine });
  });
});

describe('database.encryptionKey', () => {
  test.each([[[FIELD]], [[MANAGED_DATABASE, FIELD]]])('is used from the start, and waited for', async (patches) => {
    expect(await pass(patches, [mine()])).toMatchObject({ gets: 'mine', record: KEYS.mine });
    for (const objects of [[], [mine('')], [mine('mine\n')]]) {
      const { hold, record, generates } = await pass(patches, objects);
      expect([hold?.isFault, record, generates]).toEqual([true, undefined, undefined]);
    }
  });

  test.each([
    ['a running core', [], () => [liveCore()], {}, undefined],
    ['a Platform that has run', [], () => [], { status: { observedVersion: '2.19.0' } }, undefined],
    ['a Cluster from before', [MANAGED_DATABASE], () => [cluster()], {}, undefined],
    ['a generated key', [MANAGED_DATABASE], () => [cluster(KEYS.generated), generated()], {}, 'ilm-encryption-key'],
  ])('does not replace the key of %s until it is told to', async (_, patches, objects, options, kept) => {
    const refused = await pass([...patches, FIELD], [...objects(), mine()], options);
    expect([refused.gets, refused.hold]).toEqual([kept, undefined]);
    expect(refused.refusal).toContain(`replaces to "${refused.record}"`);
    const told = { database: { encryptionKey: { replaces: refused.record } } };
    const replaced = await pass([...patches, FIELD, told], [...objects(), mine()], options);
    expect([replaced.gets, replaced.record, replaced.refusal]).toEqual(['mine', KEYS.mine, undefined]);
  });

  test('stops everything when its value changes, or when a Platform is made again without it', async () => {
    const record = object('ConfigMap', 'ilm-encryption-record', {}, { data: { fingerprint: KEYS.mine } });
    expect((await pass([FIELD], [record, mine('rotated')])).hold?.isFault).toBe(true);
    expect((await pass([], [], { uncached: [record] })).hold?.isFault).toBe(true);
  });
});

test('a generated key follows its data to an external server', async () => {
  expect(await pass([], [liveCore(MANAGED_DATABASE), generated()])).toMatchObject({ gets: 'ilm-encryption-key' });
});

test('a keyed backup waits for its very key, from either Secret', async () => {
  const keyed = snapshot({ [RECORD]: KEYS.generated });
  for (const objects of [[], [generated()], [keyed], [keyed, generated('another')]])
    expect((await pass([MANAGED_DATABASE, RESTORE], objects)).hold).toBeDefined();
  const restored = await pass([MANAGED_DATABASE, RESTORE], [keyed, generated()]);
  expect([restored.hold, restored.cluster.metadata.annotations[RECORD]]).toEqual([undefined, KEYS.generated]);
  expect((await pass([MANAGED_DATABASE, RESTORE, FIELD], [keyed, mine('generated')])).gets).toBe('mine');
});

test('a backup on the public key is restored with it, though a generated key is at hand', async () => {
  const { gets, hold } = await pass([MANAGED_DATABASE, RESTORE], [snapshot({ [RECORD]: 'public' }), generated()]);
  expect([gets, hold]).toEqual([undefined, undefined]);
});
