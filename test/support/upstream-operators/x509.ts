import { createPrivateKey, generateKeyPairSync, randomBytes, sign, X509Certificate } from 'node:crypto';
import { der } from '../../../src/runtime/process/self-signed';

export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export interface CertificateRequest {
  readonly commonName?: string;
  readonly dnsNames?: string[];
  /** IPv4 only. */
  readonly ipAddresses?: string[];
  readonly isCA?: boolean;
  readonly notAfter?: Date;
}

const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
const oid = (hex: string) => der(6, Buffer.from(hex, 'hex'));
const time = (date: Date) => der(0x17, Buffer.from(date.toISOString().replace(/^\d\d|[-:T]|\.\d+/g, '')));
const extension = (id: string, value: Buffer) => sequence(oid(id), der(4, value));
const nameOf = (commonName?: string) =>
  commonName ? sequence(der(0x31, sequence(oid('550403'), der(0x0c, Buffer.from(commonName))))) : sequence();

/** A new certificate, signed by `authority` or by itself. Its key is always P-256, since RSA keys are slow to make. */
export function issueCertificate(request: CertificateRequest, authority?: KeyPair): KeyPair {
  const { commonName, dnsNames = [], ipAddresses = [], isCA, notAfter = new Date(Date.now() + 90 * 864e5) } = request;
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const signer = authority ? createPrivateKey(authority.key) : privateKey;
  const algorithm =
    signer.asymmetricKeyType === 'rsa'
      ? sequence(oid('2a864886f70d01010b'), der(5))
      : sequence(oid('2a8648ce3d040302'));
  const issuer = authority ? (new X509Certificate(authority.cert).toLegacyObject().subject.CN as string) : commonName;
  const names = [
    ...dnsNames.map((name) => der(0x82, Buffer.from(name))),
    ...ipAddresses.map((address) => der(0x87, Buffer.from(address.split('.').map(Number)))),
  ];
  const extensions = [
    extension('551d13', isCA ? sequence(der(1, Buffer.from([0xff]))) : sequence()),
    ...(names.length > 0 ? [extension('551d11', sequence(...names))] : []),
  ];
  const signed = sequence(
    der(0xa0, der(2, Buffer.from([2]))),
    der(2, Buffer.from([1]), randomBytes(8)),
    algorithm,
    nameOf(issuer),
    sequence(time(new Date(Date.now() - 60_000)), time(notAfter)),
    nameOf(commonName),
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(...extensions)),
  );
  const signature = der(3, Buffer.from([0]), sign('sha256', signed, signer));
  return {
    cert: new X509Certificate(sequence(signed, algorithm, signature)).toString(),
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}
