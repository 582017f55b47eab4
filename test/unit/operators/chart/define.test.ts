import { join } from 'node:path';
import { permissionsOf } from '../../../../src/definition/install/permissions';
import { validateResources } from '../../../../src/definition/validation/resources';
import { helmForImage } from '../../../../src/operators/chart/helm-program';
import { valuesOf } from '../../../../src/operators/chart/values';
import { selectorText } from '../../../../src/core/selectors';
import { readWatches } from '../../../../src/operators/chart/watches';
import { nginxOperator, WATCH } from '../../../support/chart-operator';
import { describeWith } from '../../../support/needs';
import { scratch } from '../../../support/scratch';

const nginx = (spec: object, name = 'web') => ({
  apiVersion: 'charts.example.com/v1alpha1',
  kind: 'Nginx',
  metadata: { name },
  spec,
});
const watchesOf = (text: string) => readWatches(join(scratch({ 'watches.yaml': text }), 'watches.yaml'));

test('overrides win over the spec, as text, with variables expanded', () => {
  const spec = { image: { tag: 'mine', pullPolicy: 'Always' }, env: [{ name: 'A' }] };
  const overrides = { 'image.tag': '${TAG}-$FLAVOUR$UNSET', 'env[0].value': 'a,b=c', 'labels.a\\.b/c': '1' };
  expect(valuesOf(spec, overrides, { TAG: '1.2', FLAVOUR: 'slim' })).toEqual({
    image: { tag: '1.2-slim', pullPolicy: 'Always' },
    env: [{ name: 'A', value: 'a,b=c' }],
    labels: { 'a.b/c': '1' },
  });
});

test("the Operator SDK's fields are read", () => {
  const selector = 'selector: {matchLabels: {a: b}, matchExpressions: [{key: c, operator: NotIn, values: [d, e]}]}';
  const [watch] = watchesOf(`# made by the SDK\r\n---\r\n${WATCH}, reconcilePeriod: 1m30s, ${selector}}\r\n`);
  expect(watch).toMatchObject({ reconcilePeriod: 90_000, watchDependentResources: true, dryRunOption: 'client' });
  expect(selectorText(watch!.selector!)).toBe('a=b,c notin (d,e)');
});

test.each([
  [`${WATCH},\n  overideValues: {}}`, /watches\.yaml:2: \[0\]\.overideValues: Unrecognized key/],
  [`${WATCH}, overrideValues: {a: '{{ env "A" }}'}}`, /watches\.yaml:1: \[0\]\.overrideValues\.a: Go templates/],
  ['# nothing yet\n', /lists no kind/],
])('a faulty watches.yaml is refused with its place: %s', (text, message) => {
  expect(() => watchesOf(text)).toThrow(message);
});

test('an image gets no Helm that was built for another processor', () => {
  const header = `\x7fELF\x02\x01${'\0'.repeat(12)}>\0`;
  const folder = scratch({ amd64: header, script: '#!/bin/sh' });
  const given = (file: string, processor: string) => () => {
    const variable = `KEELSON_IMAGE_HELM_${processor.toUpperCase()}`;
    process.env[variable] = join(folder, file);
    try {
      return helmForImage(`linux/${processor}`);
    } finally {
      delete process.env[variable];
    }
  };
  expect(given('amd64', 'amd64')()).toMatch(/amd64$/);
  expect(given('amd64', 'arm64')).toThrow(/for linux\/arm64.*set KEELSON_IMAGE_HELM_ARM64/);
  for (const file of ['script', 'missing']) expect(given(file, 'amd64')).toThrow(`${file} is not`);
});

describeWith(['helm4'], 'an operator from a chart', () => {
  const role = (kind: string, resource: string) =>
    `apiVersion: rbac.authorization.k8s.io/v1\nkind: ${kind}\nmetadata: {name: a}\nrules: [{apiGroups: [""], resources: [${resource}], verbs: [get]}]\n`;
  const roles = { 'templates/roles.yaml': `${role('Role', 'pods/log')}---\n${role('ClusterRole', 'nodes')}` };
  const resourcesOf = (rules: { resources: string[] }[]) => rules.flatMap(({ resources }) => resources).sort();

  test('gets rights to what the chart renders, features that are off included, and nothing cluster-wide unasked', () => {
    const { watched, cluster } = permissionsOf(nginxOperator('helm4', undefined, roles).define(), true);
    expect(resourcesOf(watched)).toEqual([
      ...['deployments', 'events', 'horizontalpodautoscalers', 'httproutes', 'ingresses', 'nginxes'],
      ...['nginxes/finalizers', 'nginxes/status'],
      ...['pods/log', 'roles', 'secrets', 'serviceaccounts', 'services'],
    ]);
    expect(cluster).toEqual([]);

    const asking = `${WATCH}, resources: [{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}]}`;
    expect(resourcesOf(permissionsOf(nginxOperator('helm4', asking, roles).define(), true).cluster)).toEqual([
      'clusterroles',
      'nodes',
    ]);
  });

  test('takes its schema from values.schema.json, requiring nothing that the chart supplies', () => {
    const schema = {
      required: ['replicaCount'],
      properties: {
        replicaCount: { type: 'integer', minimum: 1 },
        image: { $ref: '#/$defs/image' },
        port: { type: ['integer', 'string'] },
        tree: { $ref: '#' },
      },
      $defs: { image: { type: 'object', additionalProperties: false, properties: { tag: { type: 'string' } } } },
    };
    const operator = nginxOperator('helm4', undefined, { 'values.schema.json': JSON.stringify(schema) }).define();
    const problems = (spec: object) =>
      validateResources([operator], [{ object: nginx(spec) }]).findings.map(({ message }) => message);
    expect(problems({ port: 'http', other: 1, image: null, tree: { tree: 1 } })).toEqual([]);
    expect(problems({ replicaCount: 0, image: { tags: 'a' } })).toEqual([
      'unknown field; did you mean "tag"?',
      'must be at least 1',
    ]);
  });

  test('a chart that demands a value says where to give one', () => {
    const demanding = { 'templates/check.yaml': '# {{ required "a licence is needed" .Values.licence }}' };
    expect(nginxOperator('helm4', undefined, demanding).define).toThrow(/a licence is needed.*exampleValues/s);
    const operator = nginxOperator('helm4', `${WATCH}, exampleValues: {licence: trial}}`, demanding).define();
    expect(operator.kinds[0]!.example).toEqual({ licence: 'trial' });
  });

  test('renders the same each time, with random and secret values marked', () => {
    const [kind] = nginxOperator('helm4', `${WATCH}, overrideValues: {image.tag: $TAG}}`).define().kinds;
    const objects: any[] = kind!.render!(nginx({ replicaCount: 3 }), []);
    expect(objects.find(({ kind }) => kind === 'Deployment').spec).toMatchObject({
      replicas: 3,
      template: { spec: { containers: [{ image: 'nginx:${TAG}' }] } },
    });
    expect(objects.find(({ kind }) => kind === 'Secret')).toMatchObject({
      metadata: { name: 'web-password', annotations: { nonce: '<made at install time>' } },
      stringData: { password: '<made at install time>' },
    });
  });
});
