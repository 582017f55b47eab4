import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { provide, provideOrDownload } from '../../../src/tools/tools';
import { NO_PROXIES, serve } from '../../support/network/file-server';
import { scratch } from '../../support/scratch';

beforeEach(() => Object.keys(NO_PROXIES).forEach((name) => delete process.env[name]));

/** A machine with no programs at all, and a release of `etcd` on a server. */
async function machine(published?: string) {
  const folder = scratch({ 'release/README': 'read me', 'release/etcd': 'the program', 'bin/.keep': '' });
  execFileSync('tar', ['-czf', 'etcd.tgz', 'release/README', 'release/etcd'], { cwd: folder });
  const digest = createHash('sha256')
    .update(readFileSync(join(folder, 'etcd.tgz')))
    .digest('hex');
  writeFileSync(join(folder, 'SHA256SUMS'), `${published ?? digest}  etcd.tgz\n`);
  const { url } = await serve((request, response) => response.end(readFileSync(join(folder, request.url!))));
  const release = {
    url: `${url}/etcd.tgz`,
    digestUrl: `${url}/SHA256SUMS`,
    member: 'release/etcd',
  };
  return { folder, etcd: { conda: 'etcd=1', release }, env: { PATH: join(folder, 'bin'), XDG_CACHE_HOME: folder } };
}

test('KUBEBUILDER_ASSETS comes before PATH, and PATH before any install', () => {
  const [assets, path] = [scratch({ etcd: '' }), scratch({ etcd: '' })];
  expect(provide('etcd', { conda: 'etcd=1' }, { KUBEBUILDER_ASSETS: assets, PATH: path })).toBe(join(assets, 'etcd'));
  expect(provide('etcd', { conda: 'etcd=1' }, { PATH: path })).toBe(join(path, 'etcd'));
});

(process.platform === 'linux' ? describe : describe.skip)('without micromamba', () => {
  test("the makers' release is unpacked into the cache, once", async () => {
    const { etcd, env } = await machine();
    const path = await provideOrDownload('etcd', etcd, env);
    expect(readFileSync(path, 'utf8')).toBe('the program');
    expect(provide('etcd', etcd, { ...env, PATH: '' })).toBe(path);
  });

  test('a download with another digest is refused, and nothing of it is kept', async () => {
    const { folder, etcd, env } = await machine('0'.repeat(64));
    await expect(provideOrDownload('etcd', etcd, env)).rejects.toThrow('does not have its published digest');
    expect(readdirSync(join(folder, 'keelson/tools'))).toEqual([]);
  });
});
