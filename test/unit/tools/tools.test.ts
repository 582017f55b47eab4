import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath } from '../../../src/core/files';
import { provide } from '../../../src/tools/tools';
import { scratch } from '../../support/scratch';

/** A machine with no micromamba, and a release of `etcd` in a folder. */
function machine(published?: string) {
  const folder = scratch({ 'release/etcd': 'the program', 'bin/.keep': '' });
  for (const program of ['curl', 'tar', 'gzip']) symlinkSync(findOnPath(program)!, join(folder, 'bin', program));
  execFileSync('tar', ['-czf', 'etcd.tgz', 'release'], { cwd: folder });
  const digest = createHash('sha256')
    .update(readFileSync(join(folder, 'etcd.tgz')))
    .digest('hex');
  writeFileSync(join(folder, 'SHA256SUMS'), `${published ?? digest}  etcd.tgz\n`);
  const release = {
    url: `file://${folder}/etcd.tgz`,
    digestUrl: `file://${folder}/SHA256SUMS`,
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
  test("the makers' release is unpacked into the cache, once", () => {
    const { etcd, env } = machine();
    const path = provide('etcd', etcd, env);
    expect(readFileSync(path, 'utf8')).toBe('the program');
    expect(provide('etcd', etcd, { ...env, PATH: '' })).toBe(path);
  });

  test('a download with another digest is refused, and nothing of it is kept', () => {
    const { folder, etcd, env } = machine('0'.repeat(64));
    expect(() => provide('etcd', etcd, env)).toThrow('does not have its published digest');
    expect(readdirSync(join(folder, 'keelson/tools'))).toEqual([]);
  });
});
