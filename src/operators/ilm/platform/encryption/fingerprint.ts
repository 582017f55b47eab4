import { scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import { sha256Of } from '../../../../core/digest';

/** Stands in place of a fingerprint for the key in core's source, which core uses when it is given none. */
export const PUBLIC = 'public';
const OF_PUBLIC_KEY = 'c257abcf217ffbbc';

const derive = promisify<string, string, number, Buffer>(scrypt);
const known = new Map<string, Promise<Buffer>>();

/**
 * The fingerprint must identify a key in any cluster, so it cannot be keyed. It is slow instead: testing a guess
 * against it costs far more than testing it against core's ciphertext.
 */
export async function fingerprintOf(key: string): Promise<string> {
  const id = sha256Of(key);
  if (!known.has(id)) known.set(id, derive(key, 'ILM ENCRYPTION_KEY', 8));
  const fingerprint = (await known.get(id)!).toString('hex');
  return fingerprint === OF_PUBLIC_KEY ? PUBLIC : fingerprint;
}
