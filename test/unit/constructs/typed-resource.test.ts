import { join } from 'node:path';
import { Chart, JsonPatch, Testing } from 'cdk8s';
import { PlainObject } from 'keelson';
import { Platform } from 'keelson/ilm';
import { PACKAGE_ROOT } from '../../../src/definition/package';
import { run } from '../../../src/testing/process';
import { configMap, platformWith } from '../../support/environment';
import { scratch } from '../../support/scratch';

test('a plain object keeps nulls, empty values and awkward keys', () => {
  const object = {
    ...configMap('a', 'b', { constructor: 'x', toJSON: 'y' }),
    spec: { a: null, b: {}, c: [], d: [null] },
  };
  const chart = Testing.chart();
  new PlainObject(chart, 'object', object);
  expect(JSON.stringify(chart.toJson())).toBe(JSON.stringify([object]));
});

test("it takes the chart's namespace and labels, metadata edits and JSON patches", () => {
  const chart = new Chart(Testing.app(), 'chart', { namespace: 'pki', labels: { team: 'a', tier: 'a' } });
  const object = new PlainObject(chart, 'object', {
    ...configMap('a'),
    metadata: { name: 'a', labels: { tier: 'b' } },
  });
  object.metadata.addAnnotation('note', 'yes');
  object.metadata.addLabel('tier', 'c');
  object.addJsonPatch(JsonPatch.add('/data/key', 'value'));
  expect(object.toJson()).toMatchObject({
    metadata: { name: 'a', namespace: 'pki', labels: { team: 'a', tier: 'c' }, annotations: { note: 'yes' } },
    data: { key: 'value' },
  });
});

test('a typed resource is the same wherever it is in the tree, and is checked on synthesis', () => {
  const { metadata, spec } = platformWith();
  const chart = new Chart(Testing.chart(), 'nested');
  new Platform(chart, 'any-id', { metadata, spec });
  expect(chart.toJson()).toEqual([platformWith()]);

  new Platform(chart, 'wrong', { metadata, spec: { ...spec, database: { mode: 'managed' } } });
  expect(() => chart.toJson()).toThrow(/Platform ilm\/ilm: spec\.database.*managed/);
});

test('a wrong field is a compile error', async () => {
  const source = `import { defineEnvironment, install } from 'keelson';
import { Connector, connector, ilm, Platform, platform, Proxy, proxy } from 'keelson/ilm';
const metadata = { name: 'a' };
const scope = null as never;
platform(metadata, { database: { mode: 'managed' }, messaging: {} });
platform(metadata, { database: { mdoe: 'managed' }, messaging: {} }); // wrong
platform(metadata, { database: { mode: 'hosted' }, messaging: {} }); // wrong
platform(metadata, { database: { port: '5432' }, messaging: {} }); // wrong
platform(metadata, { database: {} }); // wrong
new Platform(scope, 'a', { metadata, spec: { database: {}, messaging: {}, core: { replica: 2 } } }); // wrong
connector(metadata, { image: { repository: 'a', tag: '1' }, service: { port: 80 } });
new Connector(scope, 'a', { metadata, spec: { image: { repo: 'a' }, service: { port: 80 } } }); // wrong
proxy(metadata, { configTokenSecretRef: { name: 'a' } });
new Proxy(scope, 'a', { metadata, spec: { configTokenSecretRef: { name: 'a' }, replicas: 'two' } }); // wrong
install(ilm, { replica: 2 }); // wrong
defineEnvironment({ upstream: { certManger: 'preinstalled' } }); // wrong
`;
  const paths = {
    keelson: [join(PACKAGE_ROOT, 'lib/index.d.ts')],
    'keelson/ilm': [join(PACKAGE_ROOT, 'lib/entry/ilm.d.ts')],
  };
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: 'node20', types: [], paths };
  const cwd = scratch({ 'stack.ts': source, 'tsconfig.json': JSON.stringify({ compilerOptions }) });

  const { stdout } = await run(process.execPath, [join(PACKAGE_ROOT, 'node_modules/typescript/bin/tsc')], { cwd });
  const refused = [...stdout.matchAll(/^stack\.ts\((\d+),/gm)].map(([, line]) => Number(line));
  expect(refused).toEqual(source.split('\n').flatMap((line, index) => (line.endsWith('// wrong') ? [index + 1] : [])));
});
