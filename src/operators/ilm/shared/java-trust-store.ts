import { createHash } from 'node:crypto';

/** Java reads no PEM file as a trust store, so certificates are handed to it in its own JKS format. */

const MAGIC = 0xfeedfeed;
const FORMAT_VERSION = 2;
const TRUSTED_CERTIFICATE = 2;
/** Java's usual one. It only guards a checksum, and clients may leave it out. */
const PASSWORD = 'changeit';
/** The format mixes this text into its checksum. */
const SALT = 'Mighty Aphrodite';

function integer(value: number, bytes: number): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntBE(value, 0, bytes);
  return buffer;
}

function sized(content: Buffer, lengthBytes: number): Buffer[] {
  return [integer(content.length, lengthBytes), content];
}

/** The same certificates, each in DER, always give the same bytes. */
export function javaTrustStore(certificates: readonly Buffer[]): Buffer {
  const creationTime = Buffer.alloc(8);
  const entries = certificates.flatMap((der, index) => [
    integer(TRUSTED_CERTIFICATE, 4),
    ...sized(Buffer.from(`ca-${index}`), 2),
    creationTime,
    ...sized(Buffer.from('X.509'), 2),
    ...sized(der, 4),
  ]);
  const header = [MAGIC, FORMAT_VERSION, certificates.length].map((value) => integer(value, 4));
  const body = Buffer.concat([...header, ...entries]);
  const checksum = createHash('sha1').update(Buffer.from(PASSWORD, 'utf16le').swap16()).update(SALT).update(body);
  return Buffer.concat([body, checksum.digest()]);
}
