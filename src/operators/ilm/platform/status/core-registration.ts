import { textOf } from '../../shared/content';
import { hasRolledOut } from '../../shared/rollout';
import type { Decision } from '../decision';
import type { PlatformState } from '../decision/observation';
import { adminCertificate, isManaged } from '../features';
import { liveWorkloads } from '../live';
import { nameOf, WORKLOADS } from '../names';
import { REGISTRATION_CONDITION, type AdminCertificateState, adminCertificateStateOf } from '../sign-in/administrator';
import { adminCertificateReport, faultOf } from './admin-certificate';
import { type Cause, type Part, type Report, reportPart } from './report';

/**
 * Core takes registrations only from its own postStart hook. Until ILM has been set up, a failure stops the pod, so a
 * rollout tells the result.
 */

const REGISTRATION: Part = {
  condition: REGISTRATION_CONDITION,
  ready: { reason: 'HookPassed', message: "Core's start-up hook has passed. Core's log says what it did." },
};

export function registrationReports(decision: Decision): Report[] {
  const { platform, facts, held } = decision;
  const { spec } = platform;
  const certificates = adminCertificate(spec) && adminCertificateStateOf({ ...facts, platform, spec });
  const hook = pendingHook(decision);
  const waiting = (certificates && missingCertificate(decision, certificates)) ?? missingClientSecret(decision) ?? hook;
  const hasRegistered =
    certificates?.isDue && !certificates.supplied?.fault && !held.workloads.includes(WORKLOADS.core) && !hook;
  const current = hasRegistered ? { ...certificates, registered: certificates.supplied, isDue: false } : certificates;
  return [
    certificates || isManaged(spec, 'keycloak') ? reportPart(REGISTRATION, waiting) : { type: REGISTRATION.condition },
    adminCertificateReport(decision, current),
  ];
}

/** Without its input the hook skips a call, and core starts all the same. */
function missingCertificate(
  { platform, facts }: PlatformState,
  { supplied, registered }: AdminCertificateState,
): Cause | undefined {
  if (registered) return undefined;
  const { secret, key } = adminCertificate(platform.spec)!;
  if (textOf(facts.secret(secret)?.data, key))
    return supplied && faultOf(supplied, `The certificate in Secret ${secret}`);
  return {
    reason: 'WaitingForCertificate',
    message: `The administrator is registered once Secret ${secret} has the key ${key}.`,
  };
}

function missingClientSecret({ platform, rendered }: PlatformState): Cause | undefined {
  if (!rendered.pendingSecrets.includes(nameOf(platform, 'oidcSecret'))) return undefined;
  return { reason: 'WaitingForKeycloak', message: 'Keycloak is registered once OIDCConfigured is True.' };
}

function pendingHook({ live, platform }: PlatformState): Cause | undefined {
  const [core] = liveWorkloads(live, WORKLOADS.core);
  if (core?.status?.readyReplicas && hasRolledOut(core)) return undefined;
  const command = `kubectl -n ${platform.metadata.namespace} get events --field-selector reason=FailedPostStartHook`;
  return { reason: 'WaitingForCore', message: `Each core pod registers as it starts. If it restarts, see: ${command}` };
}
