import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { extract } from 'tar-stream';
import { sha256Of } from '../core/digest';
import { download } from '../upstream/download';
import type { Release } from './catalog';

/** The largest of these programs, the API server, has under 150 MiB. */
const MAX_PROGRAM_BYTES = 512 * 1024 * 1024;
const ADVICE = 'Check the proxy variables';

/** The program that a release holds, checked against the digest that its makers publish. */
export async function downloadRelease({ url, digestUrl, member }: Release): Promise<Buffer> {
  if (process.platform !== 'linux') throw new Error(`${forThisArch(url)} is for Linux only`);
  const bytes = await download(forThisArch(url), ADVICE, MAX_PROGRAM_BYTES);
  const digests = await download(forThisArch(digestUrl), ADVICE);
  if (!digests.includes(sha256Of(bytes))) throw new Error(`${forThisArch(url)} does not have its published digest`);
  return member ? memberOf(bytes, forThisArch(member)) : bytes;
}

function forThisArch(text: string): string {
  return text.replaceAll('{arch}', process.arch === 'x64' ? 'amd64' : process.arch);
}

async function memberOf(archive: Buffer, name: string): Promise<Buffer> {
  const entries = extract();
  entries.end(gunzipSync(archive));
  for await (const entry of entries) {
    if (entry.header.name === name) return buffer(entry);
    entry.resume();
  }
  throw new Error(`the archive has no ${name}`);
}
