import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleOperator } from '../../../../src/definition/install/bundle';
import { installObjects } from '../../../../src/constructs/operator/install';
import { sha256Of } from '../../../../src/core/digest';
import { ilm } from '../../../../src/operators/ilm/definition';
import { parseDocuments } from '../../../../src/yaml/parse';
import { keelson } from '../../../support/cli';
import { scratch } from '../../../support/scratch';

const documentsOf = (text: string): any[] => parseDocuments({ name: 'output', text });

test.concurrent('manifest prints the install that its flags describe', async () => {
  const { stdout } = await keelson(
    'manifest ilm -n ops --image r.example/i:1 --watch-namespace a --skip-crds'.split(' '),
  );
  expect(documentsOf(stdout)).toEqual(
    installObjects(ilm, { namespace: 'ops', image: 'r.example/i:1', watchNamespace: 'a', crds: false }),
  );
  expect(stdout.match(/WARNING: [^.]*/g)).toEqual(['WARNING: this file holds a Namespace']);
});

test.concurrent('a release holds the manifests, which warn of deletion, the bundle and their checksums', async () => {
  const out = scratch();
  const [{ code }, crdsOnly] = await Promise.all([
    keelson(['package', 'ilm', '--as', 'release', '--out', out], { cwd: out }),
    keelson(['manifest', 'ilm', '--crds-only']),
  ]);
  const read = (name: string) => readFileSync(join(out, name), 'utf8');
  const files = ['ilm-operator.cjs', 'ilm-operator.crds.yaml', 'ilm-operator.yaml'];
  expect([code, readdirSync(out)]).toEqual([0, ['checksums.txt', ...files]]);
  expect(read('checksums.txt')).toBe(files.map((name) => `${sha256Of(read(name))}  ${name}\n`).join(''));
  expect(sha256Of(read('ilm-operator.cjs'))).toBe(bundleOperator(ilm).sha256);
  expect(documentsOf(read('ilm-operator.yaml'))).toEqual(installObjects(ilm));
  expect(read('ilm-operator.crds.yaml')).toBe(crdsOnly.stdout);
  expect(documentsOf(crdsOnly.stdout).map(({ spec }) => spec.names.kind)).toEqual(['Platform', 'Connector', 'Proxy']);
  for (const name of files.slice(1)) expect(read(name)).toMatch(/^# WARNING: .*kubectl delete -f/m);
});

test.concurrent("a chart is not written over someone else's files", async () => {
  const out = scratch({ 'README.md': 'mine' });
  const { code, stderr } = await keelson(['package', 'ilm', '--as', 'helm', '--out', out]);
  expect([code, readdirSync(out)]).toEqual([1, ['README.md']]);
  expect(stderr).toContain('name an empty or new folder');
});

test.concurrent.each([
  ['package ilm --as helm --out unused --replicas 2', '--replicas does not apply to --as helm'],
  ['package ilm --as release', '--out must name a folder'],
  ['package ilm --as image --push', '--push needs --image'],
])('%s is a wrong call', async (args, message) => {
  expect(await keelson(args.split(' '))).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
