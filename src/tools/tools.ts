import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { sha256Of } from '../core/digest';
import { messageOf } from '../core/errors';
import { cacheFolder, findOnPath } from '../core/files';
import { type Release, type Tool, type ToolName, TOOLS } from './catalog';

/** The path of a program for tests: from KUBEBUILDER_ASSETS or PATH, else installed into the user's cache. */
export function tool(name: ToolName): string {
  return provide(name, TOOLS[name], process.env);
}

export function provide(name: string, { conda, release, program }: Tool, env: NodeJS.ProcessEnv): string {
  const present = !program && findOnPath(name, [env.KUBEBUILDER_ASSETS, env.PATH].join(delimiter));
  if (present) return present;

  const file = program ?? name;
  const failures: string[] = [];
  const attempt = (key: string, install: (folder: string) => void): string | undefined => {
    try {
      return join(cachedInstall(key, install, env), 'bin', file);
    } catch (error) {
      failures.push(messageOf(error));
      return undefined;
    }
  };
  const key = conda.replace('=', '-');
  const releaseKey = `${key}-${file}-release`;
  const path =
    [join(cacheFolder('tools', env), releaseKey, 'bin', file)].find((earlier) => existsSync(earlier)) ??
    attempt(key, (folder) => createPrefix(conda, folder, env)) ??
    (release && attempt(releaseKey, (folder) => download(release, join(folder, 'bin'), file, env)));
  if (!path)
    throw new Error(`${name} could not be installed; install micromamba, or put it on PATH\n${failures.join('\n')}`);
  return path;
}

/** The cache's folder for `key`, filled by `install` the first time. Test workers may race to it. */
export function cachedInstall(key: string, install: (folder: string) => void, env = process.env): string {
  const link = join(cacheFolder('tools', env), key);
  if (existsSync(link)) return link;
  // A conda prefix cannot be moved, so a link made last marks the finished one.
  const folder = `${link}.${randomUUID().slice(0, 8)}`;
  mkdirSync(cacheFolder('tools', env), { recursive: true });
  try {
    install(folder);
    symlinkSync(basename(folder), link);
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
  return link;
}

function createPrefix(spec: string, folder: string, env: NodeJS.ProcessEnv): void {
  const args = ['create', '--yes', '--quiet', '--prefix', folder, '--override-channels', '-c', 'conda-forge', spec];
  execFileSync('micromamba', args, { env, stdio: 'pipe' });
}

function download({ url, digestUrl, member }: Release, folder: string, file: string, env: NodeJS.ProcessEnv): void {
  if (process.platform !== 'linux') throw new Error(`${file} is published for Linux only`);
  const expand = (text: string): string => text.replaceAll('{arch}', process.arch === 'x64' ? 'amd64' : process.arch);
  const exec = (command: string, ...args: string[]): string =>
    execFileSync(command, args, { env, cwd: folder, stdio: 'pipe', encoding: 'utf8' });

  mkdirSync(folder, { recursive: true });
  exec('curl', '-fsSL', '-o', 'download', expand(url));
  const digest = sha256Of(readFileSync(join(folder, 'download')));
  if (!exec('curl', '-fsSL', expand(digestUrl)).includes(digest)) {
    throw new Error(`${expand(url)} does not have its published digest`);
  }
  if (member) exec('tar', '-xzf', 'download', expand(member));
  renameSync(join(folder, member ? expand(member) : 'download'), join(folder, file));
  chmodSync(join(folder, file), 0o755);
}
