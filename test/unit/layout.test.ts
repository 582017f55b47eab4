import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '../../src/definition/package';

const MAX_FILES = 20;

const filesUnder = (folder: string) =>
  readdirSync(join(PACKAGE_ROOT, folder), { recursive: true, encoding: 'utf8' })
    .map((file) => join(folder, file))
    .filter((file) => statSync(join(PACKAGE_ROOT, file)).isFile());

test(`no folder has more than ${MAX_FILES} files side by side`, () => {
  const folders = ['src', 'test'].flatMap(filesUnder).map(dirname);
  const crowded = [...new Set(folders)].filter((folder) => folders.filter((f) => f === folder).length > MAX_FILES);
  expect(crowded).toEqual([]);
});

test('a unit test has the path and name of what it tests', () => {
  const roots: Record<string, string> = { support: 'test', bench: '.', scripts: '.' };
  const strays = filesUnder('test/unit').filter((file) => {
    const path = /^test\/unit\/([^.]+)(\.[\w-]+)?\.test\.ts$/.exec(file)?.[1];
    // These two test the repository as a whole.
    if (!path || path === 'layout' || path.startsWith('docs/')) return false;
    const subject = join(PACKAGE_ROOT, roots[path.split('/')[0]] ?? 'src', path);
    return !['.ts', '.js'].some((extension) => existsSync(subject + extension));
  });
  expect(strays).toEqual([]);
});
