import { X509Certificate } from 'node:crypto';

const PEM_BLOCK = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** The certificates that can be read in a PEM text. Without PEM markers, the text is taken for one in base64. */
export function certificatesIn(text = ''): X509Certificate[] {
  return (text.match(PEM_BLOCK) ?? [text].filter(Boolean)).flatMap((block) => {
    try {
      return [new X509Certificate(Buffer.from(block.replace(/-----[A-Z ]+-----/g, ''), 'base64'))];
    } catch {
      return [];
    }
  });
}

/** SHA-256 in lower case and without colons, as auth stores it. */
export function fingerprintOf(certificate: X509Certificate): string {
  return plainFingerprint(certificate.fingerprint256);
}

export function plainFingerprint(fingerprint: string): string {
  return fingerprint.replaceAll(':', '').toLowerCase();
}

export function endOf(certificate: X509Certificate): number {
  return Date.parse(certificate.validTo);
}

/**
 * Until when these authorities vouch for the certificate: the first expiry in its best chain, or 0 without a chain.
 * As in auth, a chain must end in a self-signed certificate that is among them.
 */
export function trustedUntil(certificate: X509Certificate, authorities: readonly X509Certificate[]): number {
  const isListed = authorities.some(({ fingerprint256 }) => fingerprint256 === certificate.fingerprint256);
  if (isListed && isRoot(certificate)) return endOf(certificate);
  const issuers = authorities.filter((ca) => certificate.checkIssued(ca) && certificate.verify(ca.publicKey));
  // Each is used once in a chain, so that CAs which sign each other end the search.
  const others = authorities.filter((ca) => !issuers.includes(ca));
  const ends = issuers.map((ca) => (isRoot(ca) ? endOf(ca) : trustedUntil(ca, others)));
  return Math.min(endOf(certificate), Math.max(0, ...ends));
}

function isRoot({ subject, issuer }: X509Certificate): boolean {
  return subject === issuer;
}
