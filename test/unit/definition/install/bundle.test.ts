import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { bundleOperator } from '../../../../src/definition/install/bundle';
import { installObjects } from '../../../../src/constructs/operator/install';
import { PACKAGE_ROOT } from '../../../../src/definition/package';
import { run } from '../../../../src/testing/process';
import { OPERATORS } from '../../../support/operators';
import { ofKind, podOf, sample } from '../../../support/sample-operator';
import { scratch } from '../../../support/scratch';

const withMain = (source: string) => ({ ...sample, main: join(scratch({ 'main.ts': source }), 'main.ts') });

describe.each(OPERATORS.map((operator) => [operator.name, operator] as const))('the bundle of %s', (_, operator) => {
  test('holds no synthesis library, no official client and no path of this machine', () => {
    const code = bundleOperator(operator).code.toString();
    // Names that survive minifying, since the bundle keeps those of classes.
    for (const mark of ['ApiObject', '__pulumi', 'ZodError', '"Ajv"', '"CoreV1Api"', PACKAGE_ROOT]) {
      expect([mark, code.includes(mark)]).toEqual([mark, false]);
    }
  });

  test('runs with nothing but Node', async () => {
    const folder = scratch({ 'operator.cjs': bundleOperator(operator).code });
    const result = await run(process.execPath, [join(folder, 'operator.cjs'), '--leader-elec']);
    expect(result.code).toBe(2);
    expect(result.stdout + result.stderr).toContain('did you mean');
  });
});

test('equal sources in two places give equal bytes', () => {
  const [first, second] = [1, 2].map(() => bundleOperator(withMain('export default { name: "same" };')));
  expect(first).not.toBe(second);
  expect(first!.sha256).toBe(second!.sha256);
});

test('a reconciler that loads a schema is refused, with the file that does it', () => {
  const operator = withMain(`export { int32 as default } from '${PACKAGE_ROOT}/src/definition/schema';`);
  expect(() => bundleOperator(operator)).toThrow('src/definition/schema.ts would bring zod into the cluster');
});

test('a syntax error is given with its file and line', () => {
  expect(() => bundleOperator(withMain('\nexport default {'))).toThrow(/main\.ts:2: /);
});

/** Runs a pod's init container as the kubelet would, with its paths moved to this machine. */
async function runInit({ command, env }: any, moved: Record<string, string> = {}) {
  const path = join(scratch(), 'operator.cjs');
  const variables = { ...Object.fromEntries(env.map((e: any) => [e.name, e.value])), BUNDLE_PATH: path, ...moved };
  const { code, stderr } = await run(process.execPath, command.slice(1), { env: variables });
  return { code, stderr, written: existsSync(path) ? readFileSync(path) : undefined };
}

test('a large embedded bundle is split to fit client-side apply, and unpacks whole', async () => {
  const noise = createHash('shake256', { outputLength: 300_000 }).digest('base64');
  const operator = withMain(`export default "${noise}";`);
  const objects = installObjects(operator);
  const maps = ofKind(objects, 'ConfigMap');
  expect(maps).toHaveLength(2);
  for (const map of maps) expect(JSON.stringify(map).length).toBeLessThan(256 * 1024);

  const { volumes, initContainers } = podOf(objects);
  const mounted = volumes.find(({ name }: any) => name === 'bundle').projected.sources;
  expect(mounted).toEqual(maps.map(({ metadata }) => ({ configMap: { name: metadata.name } })));
  const parts = maps.flatMap(({ binaryData }) => Object.entries<string>(binaryData));
  const folder = scratch(Object.fromEntries(parts.map(([key, text]) => [key, Buffer.from(text, 'base64')])));
  const { written } = await runInit(initContainers[0], { BUNDLE_SOURCE: folder });
  expect(written?.equals(bundleOperator(operator).code)).toBe(true);
});

describe('bundle-fetch', () => {
  const sha256 = createHash('sha256').update('good').digest('hex');
  const server = createServer(({ url }, response) => {
    if (url === '/moved') response.writeHead(302, { location: '/good' }).end();
    else response.writeHead(url === '/gone' ? 404 : 200).end(url!.slice(1));
  });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void server.close());

  const fetchFrom = (path: string) => {
    const url = `http://127.0.0.1:${(server.address() as any).port}${path}`;
    const [init] = podOf(installObjects(sample, { bundle: { url, sha256 } })).initContainers;
    expect(init.name).toBe('bundle-fetch');
    return runInit(init);
  };

  test('follows a redirect and keeps what matches the digest', async () => {
    expect(await fetchFrom('/moved')).toMatchObject({ code: 0, written: Buffer.from('good') });
  });

  test.each([
    ['/tampered', `, not ${sha256}`],
    ['/gone', 'HTTP 404'],
  ])('fails on %s and writes nothing', async (path, cause) => {
    expect(await fetchFrom(path)).toEqual({ code: 1, stderr: expect.stringContaining(cause), written: undefined });
  });
});
