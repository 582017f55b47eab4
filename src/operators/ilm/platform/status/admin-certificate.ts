import { CERTIFICATE, CNPG_CLUSTER } from '../../../../core/foreign-types';
import { createdAt, timestamp } from '../../../../core/time';
import type { PlatformState } from '../decision/observation';
import { adminCertificate, isManaged } from '../features';
import { ADMIN_CERTIFICATE, nameOf } from '../names';
import { type AdminCertificate, requestedFingerprint, type AdminCertificateState } from '../sign-in/administrator';
import { certificatesIn } from '../sign-in/x509';
import { type Cause, type Report, soonest } from './report';

/**
 * Says whether the registered certificate is still valid and trusted, and what a renewal waits for. Available does not wait for
 * this: long after the start, others may administer the platform.
 */

const CONDITION = 'AdminCertUsable';
const FIELD = 'spec.registerAdmin.certificate.fingerprint';
const DAY_MS = 86_400_000;
const WARNING_MS = 30 * DAY_MS;

export function faultOf({ fault, until }: AdminCertificate, which: string): Cause | undefined {
  if (fault === 'expired') {
    return { reason: 'CertificateExpired', message: `${which} expired at ${timestamp(new Date(until))}. Renew it.` };
  }
  const remedy = 'Put its root and any intermediate CAs in spec.common.trustedCertificates, or renew it.';
  return fault && { reason: 'CertificateNotTrusted', message: `${which} has no valid, trusted CA. ${remedy}` };
}

/** Records the registered certificate in the status, too. That record stays while the certificate is turned off. */
export function adminCertificateReport(state: PlatformState, certificates: AdminCertificateState | undefined): Report {
  if (!certificates?.registered) return { type: CONDITION };
  const { registered } = certificates;
  const { fingerprint, chain, until } = registered;
  const notAfter = timestamp(new Date(until));
  const left = until - state.now.getTime();
  // The bundle was made for the earlier record, and a change of the status alone brings no pass.
  const isReplaced = (state.platform.status?.administrator?.fingerprint ?? fingerprint) !== fingerprint;
  const nextChangeMs = [left - WARNING_MS, left].find((ms) => ms > 0);
  const report: Report = {
    type: CONDITION,
    fields: { administrator: { fingerprint, notAfter, chain } },
    requeueMs: soonest(isReplaced ? 1000 : undefined, nextChangeMs),
  };

  const which = "The administrator's certificate";
  const lasts = `${which} is valid and trusted until ${notAfter}.`;
  const fault = faultOf(registered, which);
  const renewal = renewalOf(state, certificates);
  if (!fault && !renewal && isUnconfirmed(state, registered)) {
    const message = `${which} may be newer than the one that ILM knows. Set ${FIELD} to ${fingerprint}.`;
    return { ...report, condition: { status: 'Unknown', reason: 'CertificateUnconfirmed', message } };
  }
  const expiring: Cause | undefined =
    left <= WARNING_MS ? { reason: 'CertificateExpiring', message: 'Renew it.' } : undefined;
  const concern = fault ?? renewal ?? expiring;
  const message = [fault?.message ?? lasts, (renewal ?? (fault ? undefined : expiring))?.message].join(' ').trim();
  const condition = { status: !fault, reason: concern?.reason ?? 'CertificateRegistered', message } as const;
  return { ...report, condition, warning: concern && condition };
}

/** The hook leaves an administrator alone who has an earlier certificate: from before a reissue, or in older data. */
function isUnconfirmed({ live, platform }: PlatformState, { fingerprint, chain }: AdminCertificate): boolean {
  const { spec } = platform;
  if (requestedFingerprint(spec) === fingerprint) return false;
  const issuedAfterMs = Date.parse(certificatesIn(chain)[0]!.validFrom) - createdAt(platform);
  // A reissue on the first day most likely came before the registration.
  if ((live.get(CERTIFICATE, ADMIN_CERTIFICATE)?.status?.revision ?? 1) > 1 && issuedAfterMs > DAY_MS) return true;
  const cluster = isManaged(spec, 'database') && live.get(CNPG_CLUSTER, nameOf(platform, 'database'));
  const hasEarlierData = cluster && (cluster.spec.bootstrap?.recovery ?? createdAt(cluster) < createdAt(platform));
  return Boolean(hasEarlierData) && issuedAfterMs >= 0;
}

function renewalOf(
  { platform: { spec } }: PlatformState,
  { supplied, registered, isDue }: AdminCertificateState,
): Cause | undefined {
  const { secret } = adminCertificate(spec)!;
  const pending = (message: string): Cause => ({ reason: 'RenewalPending', message });
  if (supplied && supplied.fingerprint !== registered?.fingerprint) {
    const fault = faultOf(supplied, `The other one, in Secret ${secret},`);
    if (fault) return pending(fault.message);
    if (isDue) return pending(`The one in Secret ${secret} takes its place as core restarts.`);
    return pending(`Secret ${secret} holds another one. To switch to it, set ${FIELD} to ${supplied.fingerprint}.`);
  }
  const isUnknown = ![undefined, registered?.fingerprint].includes(requestedFingerprint(spec));
  return isUnknown ? pending(`${FIELD} names a certificate that is not in Secret ${secret}.`) : undefined;
}
