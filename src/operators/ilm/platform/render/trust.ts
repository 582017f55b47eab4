import { textOf } from '../../shared/content';
import { generatesAdminCertificate, userCaBundle } from '../features';
import { ADMIN_CERTIFICATE_SECRET, TRUSTED_CERTIFICATES_SECRET } from '../names';
import type { PlatformSpec } from '../schema';
import { certificatesIn, trustedUntil } from '../sign-in/x509';
import { adminCa } from './certificates';
import type { Context } from './context';

/** The CAs that core, auth and the edge trust. */

/** Whether the operator writes the bundle. Beside an issuer of the user's, a Secret of that name is the user's too. */
export function composesBundle(spec: PlatformSpec): boolean {
  const isUsers =
    spec.registerAdmin?.certificate?.issuerRef && userCaBundle(spec)?.secret === TRUSTED_CERTIFICATES_SECRET;
  return generatesAdminCertificate(spec) && !isUsers;
}

/** A generated administrator's certificate, followed by the CAs that it was issued with. */
export function issuedChain(context: Context): string {
  const issued = context.secret(ADMIN_CERTIFICATE_SECRET)?.data;
  return ['tls.crt', 'ca.crt'].map((key) => textOf(issued, key) ?? '').join('\n');
}

/** The user's bundle and the administrator's CAs. Returns nothing while the user's bundle is missing. */
export function trustedPem(context: Context): string | undefined {
  const own = userCaBundle(context.spec);
  const ownPem = own ? textOf(context.secret(own.secret)?.data, own.key) : '';
  if (!composesBundle(context.spec)) return ownPem;
  const current = adminCa(context);
  const chains = [issuedChain(context), context.platform.status?.administrator?.chain];
  if (ownPem === undefined) return undefined;
  // The user's bundle may be this very Secret, which would otherwise grow, and restart core, on every pass.
  const bundle = [ownPem, current && !ownPem.includes(current) ? current : ''].filter(Boolean).join('\n');
  const now = (context.now ?? new Date()).getTime();
  return chains.reduce<string>((pem, chain) => withAuthorities(pem, chain, now), bundle);
}

/** Adds the CAs of a chain, such as an intermediate or a former CA, for as long as its certificate needs them. */
function withAuthorities(pem: string, chain: string | undefined, now: number): string {
  const [certificate, ...authorities] = certificatesIn(chain);
  if (!certificate) return pem;
  const trusted = certificatesIn(pem);
  const until = trustedUntil(certificate, [...trusted, ...authorities]);
  if (until <= Math.max(now, trustedUntil(certificate, trusted))) return pem;
  const added = new Set(authorities.map(String));
  for (const known of trusted) added.delete(String(known));
  return [pem, ...added].filter(Boolean).join('\n');
}
