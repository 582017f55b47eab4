import { createHash, createHmac } from 'node:crypto';
import { canonicalJson, compareText } from '../../../core/json';

/** The keys and values of a Secret, decoded, or of a ConfigMap. */
export type Content = Readonly<Record<string, string | Buffer>>;

function sorted<Value>(record: Readonly<Record<string, Value>>): [string, Value][] {
  return Object.entries(record).sort(([a], [b]) => compareText(a, b));
}

/** For ConfigMaps. This and the combined checksum equal the original operator's, so a takeover restarts fewer pods. */
export function checksumOf(content: Content): string {
  const hash = createHash('sha256');
  for (const [key, value] of sorted(content)) hash.update(key).update(value);
  return hash.digest('hex');
}

/** For Secrets. The key is the Secret's uid, without which a reader cannot test guesses at its content. */
export function keyedChecksum(key: string, content: Content): string {
  const encoded = Object.entries(content).map(([name, value]) => [name, Buffer.from(value).toString('base64')]);
  return createHmac('sha256', key)
    .update(canonicalJson(Object.fromEntries(encoded)))
    .digest('hex');
}

/** One checksum for several, each under a label such as `secret/tls`. */
export function combinedChecksum(checksums: Readonly<Record<string, string>>): string {
  const hash = createHash('sha256');
  for (const [label, checksum] of sorted(checksums)) hash.update(`${label}=${checksum};`);
  return hash.digest('hex');
}
