import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { olmBundle } from '../../../../src/channels/olm/bundle';
import { catalogWith, readCatalog } from '../../../../src/channels/olm/catalog';
import { packageForOlm } from '../../../../src/channels/olm/package';
import { validateResources } from '../../../../src/definition/validation/resources';
import { forge } from '../../../../src/operators/forge/definition';
import { ilm } from '../../../../src/operators/ilm/definition';
import { nebua } from '../../../../src/operators/nebua/definition';
import { readSource } from '../../../../src/yaml/files';
import { OPERATORS } from '../../../support/operators';
import { scratch } from '../../../support/scratch';

const image = 'registry.example.com/operator:1';
const ALLOWED_KINDS = [
  'ClusterServiceVersion',
  'CustomResourceDefinition',
  'ConfigMap',
  'Service',
  'Role',
  'RoleBinding',
  'ClusterRole',
  'ClusterRoleBinding',
  'ServiceMonitor',
  'PodDisruptionBudget',
  'PrometheusRule',
];

describe.each(OPERATORS.map((operator) => [operator.name, operator] as const))('the bundle of %s', (name, operator) => {
  const { csv, objects, files, annotations } = olmBundle(
    operator,
    { image, serviceMonitor: true, podDisruptionBudget: true },
    ['stable', 'fast'],
  );

  test('has the layout and annotations of registry+v1, and only kinds that OLM installs', () => {
    expect(Object.keys(files).filter((path) => !path.startsWith('manifests/'))).toEqual(['metadata/annotations.yaml']);
    expect(Object.keys(files)).toHaveLength(objects.length + 1);
    expect(annotations).toMatchObject({
      'operators.operatorframework.io.bundle.mediatype.v1': 'registry+v1',
      'operators.operatorframework.io.bundle.package.v1': `${name}-operator`,
      'operators.operatorframework.io.bundle.channels.v1': 'stable,fast',
      'operators.operatorframework.io.bundle.channel.default.v1': 'stable',
    });
    expect(objects.filter(({ kind, metadata }) => !ALLOWED_KINDS.includes(kind) || metadata.namespace)).toEqual([]);
    expect(JSON.stringify(files)).not.toContain('olm-target-namespaces');
  });

  test('owns exactly the CRDs that it holds, each with a valid example and descriptors', () => {
    const owned = csv.spec.customresourcedefinitions!.owned!;
    const crds = objects.filter(({ kind }) => kind === 'CustomResourceDefinition');
    expect(owned.map(({ name }) => name)).toEqual(crds.map(({ metadata }) => metadata.name));
    const examples = JSON.parse(csv.metadata.annotations!['alm-examples']!).map((object: object) => ({ object }));
    expect(validateResources([operator], examples).valid.map(({ object }) => object.kind)).toEqual(
      owned.map(({ kind }) => kind),
    );
    for (const { specDescriptors, statusDescriptors } of owned) {
      expect(specDescriptors!.length).toBeGreaterThan(0);
      expect(statusDescriptors).toContainEqual(
        expect.objectContaining({
          path: 'conditions',
          'x-descriptors': ['urn:alm:descriptor:io.kubernetes.conditions'],
        }),
      );
    }
  });

  test('names its version, provider, modes and images', () => {
    expect(csv.metadata.name).toBe(`${name}-operator.v${operator.version}`);
    expect(csv.spec).toMatchObject({
      version: operator.version,
      minKubeVersion: '1.28.0',
      provider: { name: 'Keelson' },
    });
    expect(csv.spec.installModes).toContainEqual({ type: 'AllNamespaces', supported: true });
    expect(csv.spec.relatedImages![0]).toEqual({ name: 'operator', image });
    for (const related of csv.spec.relatedImages!) expect(related.image).toMatch(/^[\w.-]+(\/[\w.-]+)+:[\w.-]+$/);
  });
});

test("rights that belong in the operator's own namespace are not among those that OLM spreads", () => {
  const { csv, objects } = olmBundle(nebua, { image }, ['alpha']);
  expect(JSON.stringify(csv.spec.install)).not.toMatch(/impersonate|leases/);
  expect(JSON.stringify(objects.filter(({ kind }) => kind === 'Role'))).toMatch(/impersonate/);
});

test('a right that belongs in namespace default is granted cluster-wide, since a bundle cannot put a Role there', () => {
  const { csv, objects } = olmBundle(nebua, { image }, ['alpha']);
  expect(objects.filter(({ metadata }) => metadata.name.includes('events'))).toEqual([]);
  expect(csv.spec.install.spec!.clusterPermissions![0]!.rules).toContainEqual(
    expect.objectContaining({ resources: ['events'], verbs: expect.arrayContaining(['create']) }),
  );
});

test.each([{ crds: false }, { rbac: false }, { namespace: 'mine' }])('%j is refused, as OLM settles it', (options) => {
  expect(() => olmBundle(forge, { image, ...options }, ['alpha'])).toThrow('does not apply to an OLM bundle');
});

test('forge takes its default backend from the Secret that the original used', () => {
  const { env } = olmBundle(forge, { image }, ['alpha']).csv.spec.install.spec!.deployments[0]!.spec.template.spec!
    .containers[0]!;
  expect(env).toContainEqual({
    name: 'FORGE_TOKEN',
    valueFrom: { secretKeyRef: { name: 'forge-operator-default', key: 'token', optional: true } },
  });
});

test('a version that OLM cannot take is refused', () => {
  expect(() => olmBundle({ ...forge, version: '1.0.0+build' }, { image }, ['alpha'])).toThrow('with no "+"');
});

describe('the catalog', () => {
  const release = (earlier: any[], version: string, ...channels: string[]) =>
    catalogWith(
      earlier,
      olmBundle({ ...forge, version }, { image }, channels),
      `registry.example.com/bundle:${version}`,
    );
  const entries = (catalog: any[], channel: string) =>
    catalog.find(({ schema, name }) => schema === 'olm.channel' && name === channel).entries;

  test('grows one chain for each channel, and keeps its default and what it does not know', () => {
    const note = { schema: 'olm.deprecations', package: 'forge-operator' };
    const catalog = release(
      release(release([note], '1.9.0', 'stable', 'fast'), '1.10.0', 'fast'),
      '1.11.0',
      'fast',
      'stable',
    );
    expect(entries(catalog, 'stable')).toEqual([
      { name: 'forge-operator.v1.9.0' },
      { name: 'forge-operator.v1.11.0', replaces: 'forge-operator.v1.9.0', skipRange: '<1.11.0' },
    ]);
    expect(entries(catalog, 'fast').map(({ replaces }: any) => replaces)).toEqual([
      undefined,
      'forge-operator.v1.9.0',
      'forge-operator.v1.10.0',
    ]);
    expect(catalog.filter(({ schema }) => schema === 'olm.package')).toMatchObject([{ defaultChannel: 'stable' }]);
    expect(catalog.filter(({ schema }) => schema === 'olm.bundle')).toHaveLength(3);
    expect(catalog).toContainEqual(note);
    expect(release(catalog, '1.11.0', 'fast', 'stable')).toEqual(catalog);
  });

  test('refuses to lead a channel backwards', () => {
    expect(() => release(release([], '1.10.0', 'stable'), '1.9.0', 'stable')).toThrow(
      'older than forge-operator.v1.10.0',
    );
    expect(() => release(release([], '1.10.0', 'stable'), '1.10.0-rc.1', 'stable')).toThrow('older than');
  });

  test('names the file and the field of an earlier one that is damaged', () => {
    const text = 'schema: olm.package\n---\nschema: olm.channel\nentries: [{ name: a, skips: b }]';
    expect(() => readCatalog({ name: 'old.yaml', text })).toThrow(/^old\.yaml: document 2 .* entries\.0\.skips: /);
  });
});

test('with no images, the output names none that is unpublished, and a second run leaves nothing stale', async () => {
  const out = scratch();
  const manifests = join(out, 'bundle/manifests');
  await packageForOlm(ilm, out, { install: {}, channels: ['alpha'], earlier: [] });
  const bundle: any = readCatalog(readSource(join(out, 'catalog/ilm-operator/catalog.yaml'))).find(
    ({ schema }) => schema === 'olm.bundle',
  );
  expect(bundle.image).toBe('');
  expect(bundle.properties.filter(({ type }: any) => type === 'olm.bundle.object')).toHaveLength(
    readdirSync(manifests).length,
  );
  expect(bundle.properties).toContainEqual({
    type: 'olm.gvk',
    value: { group: 'otilm.com', kind: 'Platform', version: 'v1alpha1' },
  });
  expect(existsSync(join(manifests, 'ilm-operator-bundle-0.configmap.yaml'))).toBe(true);

  writeFileSync(join(manifests, 'mine.yaml'), 'mine');
  await packageForOlm(ilm, out, { install: { image }, channels: ['alpha'], earlier: [] });
  expect(readdirSync(manifests).filter((file) => file.includes('configmap'))).toEqual([]);
  expect(readFileSync(join(manifests, 'mine.yaml'), 'utf8')).toBe('mine');
});
