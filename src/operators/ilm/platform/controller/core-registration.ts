import { textOf } from '../../shared/content';
import { hasRolledOut } from '../../shared/rollout';
import { REGISTRATION_CONDITION, type Standing, standingOf } from '../sign-in/administrator';
import { adminCertificate, isManaged } from '../features';
import { liveWorkloads } from '../live';
import { nameOf, WORKLOADS } from '../names';
import { faultOf, reportAdminCertificate } from './admin-certificate';
import { type Gate, passGate, type Waiting } from './gates';
import type { Run } from './run';

/**
 * Core takes registrations only from its own postStart hook. Until ILM has been set up, a failure stops the pod, so a
 * rollout tells the result.
 */

const REGISTRATION: Gate = {
  condition: REGISTRATION_CONDITION,
  ready: { reason: 'HookPassed', message: "Core's start-up hook has passed. Core's log says what it did." },
};

export async function reportCoreRegistration(run: Run): Promise<void> {
  const { platform, facts } = run;
  const { spec } = platform;
  const standing = adminCertificate(spec) && standingOf({ ...facts, platform, spec });
  const waiting = (standing && missingCertificate(run, standing)) ?? missingClientSecret(run) ?? pendingHook(run);
  await passGate(run, REGISTRATION, standing ?? isManaged(spec, 'keycloak'), () => Promise.resolve(waiting));

  const isGiven =
    standing?.isDue && !standing.supplied?.fault && !run.untouched.has(WORKLOADS.core) && !pendingHook(run);
  reportAdminCertificate(run, isGiven ? { ...standing, registered: standing.supplied, isDue: false } : standing);
}

/** Without its input the hook skips a call, and core starts all the same. */
function missingCertificate({ platform, facts }: Run, { supplied, registered }: Standing): Waiting | undefined {
  if (registered) return undefined;
  const { secret, key } = adminCertificate(platform.spec)!;
  if (textOf(facts.secret(secret)?.data, key))
    return supplied && faultOf(supplied, `The certificate in Secret ${secret}`);
  return {
    reason: 'WaitingForCertificate',
    message: `The administrator is registered once Secret ${secret} has the key ${key}.`,
  };
}

function missingClientSecret({ platform, rendered }: Run): Waiting | undefined {
  if (!rendered.pendingSecrets.includes(nameOf(platform, 'oidcSecret'))) return undefined;
  return { reason: 'WaitingForKeycloak', message: 'Keycloak is registered once OIDCConfigured is True.' };
}

function pendingHook({ pass, platform }: Run): Waiting | undefined {
  const [core] = liveWorkloads(pass, WORKLOADS.core);
  if (core?.status?.readyReplicas && hasRolledOut(core)) return undefined;
  const command = `kubectl -n ${platform.metadata.namespace} get events --field-selector reason=FailedPostStartHook`;
  return { reason: 'WaitingForCore', message: `Each core pod registers as it starts. If it restarts, see: ${command}` };
}
