import { rootCertificates } from 'node:tls';
import { isTrue } from '../../../../runtime/pass/conditions';
import { textOf } from '../../shared/content';
import { adminCertificate, adminUsername, generatesAdminCertificate, userCaBundle } from '../features';
import { WORKLOADS } from '../names';
import type { Context } from '../render/context';
import { issuedChain, trustedPem } from '../render/trust';
import type { PlatformSpec } from '../schema';
import { certificatesIn, endOf, fingerprintOf, plainFingerprint, trustedUntil } from './x509';

/** The state of the first administrator's certificates. ILM identifies a user by the fingerprint of exactly one. */

export const REGISTRATION_CONDITION = 'RegisteredInCore';

export interface AdminCertificate {
  readonly fingerprint: string;
  /** In PEM. A generated one is followed by its CAs. */
  readonly chain: string;
  /** When it stops working, which is sooner than its own end if a CA of its chain expires first. */
  readonly until: number;
  readonly fault?: 'expired' | 'untrusted';
}

export interface AdminCertificateState {
  /** The one in the Secret, if it can be read. */
  readonly supplied?: AdminCertificate;
  /** The one that the administrator was last given. */
  readonly registered?: AdminCertificate;
  /** Whether the supplied one is to be registered: as the first, or since the spec names its fingerprint. */
  readonly isDue: boolean;
}

/** Keycloak stores user names in lower case, and auth compares them exactly. */
export function keycloakUsername(spec: PlatformSpec): string {
  return adminUsername(spec).toLowerCase();
}

export function requestedFingerprint({ registerAdmin }: PlatformSpec): string | undefined {
  const fingerprint = registerAdmin?.certificate?.fingerprint;
  return fingerprint && plainFingerprint(fingerprint);
}

export function adminCertificateStateOf(context: Context): AdminCertificateState {
  const { platform, spec } = context;
  const supplied = assess(context, suppliedChain(context));
  const recorded = platform.status?.administrator;
  const registered = recorded ? assess(context, recorded.chain) : hasPassedHook(context) ? supplied : undefined;
  const isAskedFor = supplied?.fingerprint === requestedFingerprint(spec);
  const isDue = Boolean(supplied && (!registered || (isAskedFor && supplied.fingerprint !== registered.fingerprint)));
  return { supplied, registered, isDue };
}

function suppliedChain(context: Context): string | undefined {
  if (generatesAdminCertificate(context.spec)) return certificatesIn(issuedChain(context)).join('');
  const source = adminCertificate(context.spec);
  // Whatever follows a provided certificate is not kept, since only the user's bundle says what is trusted.
  return source && certificatesIn(textOf(context.secret(source.secret)?.data, source.key))[0]?.toString();
}

/** An earlier release registered the administrator without recording the certificate. */
function hasPassedHook({ platform, workload }: Context): boolean {
  const containers = workload?.(WORKLOADS.core)?.spec?.template.spec?.containers ?? [];
  const hasCertificate = containers.some(({ env }) => env?.some(({ name }) => name === 'ADMIN_CERT'));
  return hasCertificate && isTrue(platform.status, REGISTRATION_CONDITION);
}

function assess(context: Context, chain = ''): AdminCertificate | undefined {
  const [certificate] = certificatesIn(chain);
  if (!certificate) return undefined;
  // A bundle is mounted over the public CAs of auth's image, so those count only where there is none.
  const hasBundle = generatesAdminCertificate(context.spec) || userCaBundle(context.spec);
  const trusted = trustedUntil(
    certificate,
    certificatesIn(hasBundle ? trustedPem(context) : rootCertificates.join('')),
  );
  const now = (context.now ?? new Date()).getTime();
  const fault = endOf(certificate) <= now ? 'expired' : trusted <= now ? 'untrusted' : undefined;
  return { fingerprint: fingerprintOf(certificate), chain, until: trusted || endOf(certificate), fault };
}
