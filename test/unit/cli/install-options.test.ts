import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Command } from 'commander';
import { installOptionsFrom, withInstallOptions } from '../../../src/cli/install-options';
import { sha256Of } from '../../../src/core/digest';
import { UsageError } from '../../../src/core/errors';
import { ilm } from '../../../src/operators/ilm/definition';
import { sample } from '../../support/sample-operator';
import { scratch } from '../../support/scratch';

jest.mock('../../../src/cli/operators', () => ({ loadOperators: () => [ilm, sample] }));

const optionsOf = (args: string, operator = sample) =>
  installOptionsFrom(operator, withInstallOptions(new Command()).parse(args.split(' '), { from: 'user' }).opts());

test('settings come by flag, by key and by variable, and no others are set', async () => {
  expect(await optionsOf('--enabled false --token-secret mine:key --set greeting=a=b --set WAIT_MS=5')).toEqual({
    settings: { enabled: false, token: { name: 'mine', key: 'key' }, greeting: 'a=b', waitMs: 5 },
  });
});

test('flags outrank a file of options, however it was saved', async () => {
  const folder = scratch({ 'o.yaml': '\uFEFF---\r\n# mine\r\nreplicas: 3\r\nsettings: {limit: 1}\r\n---\r\n' });
  expect(await optionsOf(`--options ${join(folder, 'o.yaml')} --replicas 2 --skip-crds --enabled true`)).toEqual({
    replicas: 2,
    crds: false,
    settings: { limit: 1, enabled: true },
  });
});

test('a mistake in that file is given with the file and the field', async () => {
  const file = join(scratch({ 'o.yaml': 'metrics: {port: high}' }), 'o.yaml');
  await expect(optionsOf(`--options ${file}`)).rejects.toThrow(/o\.yaml: .*\n {2}metrics\.port: /);
});

test("a repository and a version name the release's bundle", async () => {
  const { bundle } = await optionsOf(`--bundle-repo acme/ops --bundle-version v1.0 --bundle-sha256 ${'A'.repeat(64)}`);
  expect(bundle).toEqual({
    url: 'https://github.com/acme/ops/releases/download/v1.0/sample-operator.cjs',
    sha256: 'a'.repeat(64),
  });
});

test('a URL without a digest is pinned to what it serves now', async () => {
  const server = createServer((_, response) => response.end('the bundle')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as any).port}/b.cjs`;
  const said = jest.spyOn(console, 'error').mockImplementation();
  const { bundle } = await optionsOf(`--bundle-url ${url} --bundle-platform linux-amd64`).finally(() => server.close());
  expect(bundle).toEqual({ url, sha256: sha256Of('the bundle') });
  expect(said).toHaveBeenCalledWith(expect.stringContaining(bundle!.sha256));
});

test.each([
  ['--enabled maybe', '--enabled must be true or false'],
  ['--set limt=1', 'did you mean "limit"?'],
  ['--token-secret hunter2', /^--token-secret must be NAME:KEY of a Secret in the operator's namespace$/],
  ['--replicas two', 'replicas: '],
  ['--bundle-repo acme/ops', 'go together'],
  ['--bundle-sha256 abc', 'needs --bundle-url'],
  ['--bundle-url file:///b.cjs', 'must be an http or https URL'],
])('%s is a wrong call', async (args, message) => {
  await expect(optionsOf(args)).rejects.toThrow(message);
  await expect(optionsOf(args)).rejects.toThrow(UsageError);
});

test("one operator does not take another's flag", async () => {
  await expect(optionsOf('--enabled true', ilm as any)).rejects.toThrow('--enabled is not a setting of operator ilm');
});
