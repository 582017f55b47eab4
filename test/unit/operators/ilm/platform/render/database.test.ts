import { mergePatch } from '../../../../../../src/core/json';
import { platformKind } from '../../../../../../src/operators/ilm/platform/kind';
import { clusterImage } from '../../../../../../src/operators/ilm/platform/render/database';
import { MANAGED_DATABASE, platformWith, preview, renderWith } from '../../../../../support/ilm/platforms';

const image = (tag?: string, host = 'ghcr.io') => tag && `${host}/cloudnative-pg/postgresql:${tag}`;
const withDatabase = (managed: object, ...more: object[]) =>
  platformWith(MANAGED_DATABASE, { database: { managed } }, ...more);
const rendered = (platform, database?: any, facts = {}): any[] => renderWith(platform, { database, ...facts }).database;
const live = (spec: object) => ({ cluster: { metadata: {}, spec } as any });
const snapshotOf = (spec: object) => ({
  snapshot: { metadata: { annotations: { 'cnpg.io/clusterManifest': JSON.stringify({ spec }) } } },
});

describe('the image', () => {
  test.each([
    [undefined, undefined],
    ['18', '18-standard-trixie'],
    ['17', '17-standard-trixie'],
    ['17.6', '17.6-standard-trixie'],
    ['16.10', '16.10-standard-trixie'],
    ['16.9', '16.9'],
    ['18-minimal-bookworm', '18-minimal-bookworm'],
  ])('of a new Cluster of version %s is %s', (version, tag) => {
    expect(rendered(withDatabase({ version }))[0].spec.imageName).toBe(image(tag));
  });

  test('has the programs for an object store where the overrides name one', () => {
    const overrides = { spec: { backup: { barmanObjectStore: { destinationPath: 's3://backups' } } } };
    expect(rendered(withDatabase({ version: '18', overrides }))[0].spec.imageName).toBe(image('18-system-trixie'));
  });

  const KEPT = [
    ['18', '18', '18'],
    ['18', undefined, '18'],
    ['18.1', '18.3', '18.3'],
    ['18-standard-trixie', undefined, '18-standard-trixie'],
    ['18.3-system-trixie', '18', '18-standard-trixie'],
    ['17.4-bookworm', '17.4', '17.4-bookworm'],
    ['18.1-system-bookworm', '18', '18-standard-bookworm'],
    ['18', '18-system-bullseye', '18-system-bullseye'],
  ];
  test.each(KEPT)('of data written by %s, with version %s, is %s', (present, version, tag) => {
    const spec = { imageName: image(present) };
    const { spec: platform } = withDatabase({ version });
    expect(clusterImage(platform, live(spec))).toEqual({ image: image(tag) });
    const restoring = withDatabase({ version, restore: { volumeSnapshot: 'last' } });
    expect(rendered(restoring, snapshotOf(spec))[0].spec.imageName).toBe(image(tag));
  });

  test.each([
    ['18', { version: '18-standard-trixie' }, 'bullseye', 'trixie'],
    ['18', { version: '19' }, 'bullseye', 'trixie'],
    ['18', { overrides: { spec: { imageName: image('18-standard-trixie') } } }, 'bullseye', 'trixie'],
    ['17.6-standard-trixie', { version: '17.4' }, 'trixie', 'bullseye'],
    ['18-standard-trixie', { version: '18', overrides: { spec: { imageName: image('18') } } }, 'trixie', 'bullseye'],
  ])('stays %s where %j asks for another distribution', (present, managed, from, to) => {
    expect(clusterImage(withDatabase(managed).spec, live({ imageName: image(present) }))).toEqual({
      image: image(present),
      refused: { from, to },
    });
  });

  test('of a restore is first of the major that wrote the backup', () => {
    const restoring = withDatabase({ version: '18', restore: { backup: 'last' } });
    expect(rendered(restoring, snapshotOf({ imageName: image('17') }))[0].spec.imageName).toBe(image('17'));
  });

  test("is left to the user's catalog, and an image of their own making is taken at its word", () => {
    const overrides = { spec: { imageCatalogRef: { kind: 'ImageCatalog', name: 'own', major: 18 } } };
    const present = live({ imageName: image('18') });
    expect(rendered(withDatabase({ overrides }), present)[0].spec.imageName).toBeUndefined();
    const own = withDatabase({ overrides: { spec: { imageName: 'example.com/pg:18.2' } } });
    expect(rendered(own, present)[0].spec.imageName).toBe('example.com/pg:18.2');
  });

  test('moves to a mirror, for a new Cluster and for one on the retired line', () => {
    const platform = withDatabase({ version: '18' });
    const spec = platformKind.onSite!(platform, { registry: { mirror: 'mirror.example.com' } });
    const mirrored: any = mergePatch(platform, { spec });
    expect(preview(mirrored).find(({ kind }) => kind === 'Cluster').spec.imageName).toBe(
      image('18-standard-trixie', 'mirror.example.com'),
    );
    const present = image('18', 'mirror.example.com');
    expect(clusterImage(mirrored.spec, live({ imageName: present }))).toEqual({ image: present });
  });
});

test.each([
  [{}, false],
  [{ instances: 2 }, undefined],
  [{ instances: 3, overrides: { spec: { instances: 1 } } }, false],
  [{ overrides: { spec: { enablePDB: true } } }, true],
])("with %j, CloudNativePG's budget has enablePDB %s", (managed, enabled) => {
  expect(rendered(withDatabase(managed))[0].spec.enablePDB).toBe(enabled);
});

describe('under a quota', () => {
  const policy = { counted: ['limits.memory'], defaults: {} };
  const resourcesOf = (managed: object, cluster?: object, facts: object = { policy }) =>
    rendered(withDatabase(managed), { cluster }, facts)[0].spec.resources;

  test('a Cluster whose instances all run is not restarted when the quota comes or goes', () => {
    const [[plain], [limited]] = [rendered(withDatabase({})), rendered(withDatabase({}), {}, { policy })];
    const whole = { status: { readyInstances: 1 } };
    expect(limited.spec.resources).toEqual({ requests: { memory: '512Mi' }, limits: { memory: '4Gi' } });
    expect(resourcesOf({}, { ...plain, ...whole })).toBeUndefined();
    expect(resourcesOf({}, { ...limited, ...whole }, {})).toEqual(limited.spec.resources);
    expect(resourcesOf({}, { ...plain, status: {} })).toEqual(limited.spec.resources);
  });

  test('the memory has room for shared_buffers', () => {
    const overrides = { spec: { postgresql: { parameters: { shared_buffers: '8GB' } } } };
    expect(resourcesOf({ overrides })).toEqual({ requests: { memory: '8192Mi' }, limits: { memory: '32768Mi' } });
  });
});
