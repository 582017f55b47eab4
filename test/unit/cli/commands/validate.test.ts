import { keelson } from '../../../support/cli';
import { EXAMPLES, yamlFilesIn } from '../../../support/operators';
import { scratch } from '../../../support/scratch';

const platform = (
  name: string,
  database = 'host: db, name: ilm, credentials: {secretRef: db}',
) => `apiVersion: otilm.com/v1alpha1
kind: Platform
metadata: {name: ${name}, namespace: ilm}
spec:
  database: {${database}}
  messaging: {host: mq, credentials: {secretRef: mq}}
`;

test('the examples are valid', async () => {
  const { code, stdout } = await keelson(['validate', '--separately', ...yamlFilesIn(EXAMPLES)]);
  expect(stdout).toMatch(/^\d+ valid(, \d+ of other kinds not checked)?\n$/);
  expect(code).toBe(0);
});

test('every problem of every file is reported at once, with file, line and field', async () => {
  const cwd = scratch({
    'a.yaml': `${platform('one', 'name: ilm')}  core:\n    replcas: 2\n    env:\n      - {name: A, value: yes}\n  deletionPolicy: retain\n`,
    'b.yaml': `${platform('two')}---\napiVersion: otilm.com/v1alpha1\nkind: Conector\nmetadata: {name: c}\n---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n`,
    'c.yaml': 'a: [',
  });
  const { code, stdout, stderr } = await keelson(['validate', 'a.yaml', 'b.yaml', 'c.yaml'], { cwd });
  expect(stdout.split('\n')).toEqual([
    expect.stringMatching(/^c\.yaml:\d+:\d+: not valid YAML or JSON/),
    'a.yaml:8: Platform ilm/one: spec.core.replcas: unknown field; did you mean "replicas"?',
    'a.yaml:10: Platform ilm/one: spec.core.env[0].value: must be text, not the boolean true; put it in quotes',
    'a.yaml:11: Platform ilm/one: spec.deletionPolicy: is not an allowed value; did you mean "Retain"?',
    expect.stringMatching(/^a\.yaml:5: Platform ilm\/one: spec\.database: .*host/),
    expect.stringMatching(
      /^b\.yaml:3: Platform ilm\/two: metadata\.namespace: a namespace holds one Platform.*ilm\/one/,
    ),
    'b.yaml:9: Conector c: kind: otilm.com has no such kind; did you mean "Connector"?',
    expect.stringMatching(/^b\.yaml:13: Widget w: kind: the operator for example\.com is not installed/),
    '0 valid, 8 problems',
    '',
  ]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
});

test("a folder's kustomization is skipped, and text that lost its quotes is found in any kind, unrepeated", async () => {
  const cwd = scratch({
    'kustomization.yaml': 'resources: [a.yaml]',
    'a.yaml': `${platform('one')}  core: {resources: {limits: {memory: 1GB}}}\n---\napiVersion: v1\nkind: Secret\nmetadata: {name: s, labels: {a: on}}\nstringData: {pin: 1234}\n`,
  });
  expect((await keelson(['validate', 'a.yaml', 'kustomization.yaml'], { cwd })).stdout.split('\n')).toEqual([
    'a.yaml:7: Platform ilm/one: spec.core.resources.limits.memory: must be an amount such as 500m or 1Gi',
    'a.yaml:11: Secret s: metadata.labels.a: must be text, not the boolean true; put it in quotes',
    'a.yaml:12: Secret s: stringData.pin: must be text, not a number; put it in quotes',
    '0 valid, 3 problems',
    '',
  ]);
});

test('standard input is read, and the report can be JSON', async () => {
  const { stdout } = await keelson(['validate', '-', '-o', 'json'], { input: platform('One') });
  expect(JSON.parse(stdout).problems).toMatchObject([{ file: 'standard input', line: 3, field: 'metadata.name' }]);
});

test('a warning names its file and resource, and fails only with --strict', async () => {
  const input = `apiVersion: otilm.com/v1alpha1
kind: Connector
metadata: {name: a, namespace: ilm}
spec:
  image: {repository: r, tag: '1'}
  service: {}
  registration:
    {platformUrl: 'http://core:8080/api', name: a, authType: basic, authAttributes: [{name: password, content: hunter2}]}
`;
  const [lenient, strict] = await Promise.all(
    [[], ['--strict']].map((flags) => keelson(['validate', '-', ...flags], { input })),
  );
  expect(lenient!.stdout.split('\n')).toEqual([
    expect.stringMatching(/^warning: standard input: Connector ilm\/a: spec\.registration\.authAttributes/),
    '1 valid, 1 warning',
    '',
  ]);
  expect([lenient!.code, strict!.code]).toEqual([0, 1]);
});

test('a file with nothing to check does not pass', async () => {
  const result = await keelson(['validate', '-'], { input: '# nothing\n' });
  expect(result).toMatchObject({ code: 1, stderr: 'error: -: no custom resource to check\n' });
});

test('a wrong call exits with 2', async () => {
  expect(await keelson(['validate'])).toMatchObject({ code: 2, stdout: '' });
});
