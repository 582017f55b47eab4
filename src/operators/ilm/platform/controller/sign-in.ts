import { findCondition, isTrue, isTrueAt } from '../../../../runtime/pass/conditions';
import { HttpError } from '../../../../runtime/http';
import { readLogin, readSecretKey } from '../../shared/content';
import { hasStrayWhiteSpace, reportWhiteSpace } from '../../shared/white-space';
import { keycloakUrl } from '../connections';
import { adminPassword, isManaged, realmOf } from '../features';
import { AdministratorRefused, KeycloakAdmin } from '../sign-in/keycloak-admin';
import { nameOf, OIDC_CLIENT_ID, OIDC_SECRET_KEY, WORKLOADS } from '../names';
import { needsOf } from '../needs';
import { SECRETS_CHECKSUM } from '../render/components/checksums';
import { type ClientUrls, clientUrls, isWildcard } from '../render/realm';
import { PARTLY_READY } from './awaited';
import { type Gate, passGate, type Waiting } from './gates';
import type { Run } from './run';

/** What is done through Keycloak's admin API: once for each generation, and again after a failure. */

const OIDC: Gate = {
  condition: 'OIDCConfigured',
  ready: { reason: 'Configured', message: 'The realm is set up, and the client secret has been fetched from it.' },
};
const ADMINISTRATOR: Gate = {
  condition: 'AdminUserReady',
  ready: { reason: 'Ready', message: 'The administrator has been created in Keycloak, which is done once.' },
};

const SESSION_LIMIT_MS = 10_000;
const IMPORT_POLL_MS = 5_000;
const RETRY_MS = 15_000;

export function checkLogins({ pass, platform }: Run): Promise<void> {
  const { enabled, username } = platform.spec.registerAdmin ?? {};
  const fields = { 'spec.registerAdmin.username': enabled ? username : undefined };
  return reportWhiteSpace(pass, needsOf(platform).inputs ?? [], fields);
}

export function configureOidc(run: Run): Promise<void> {
  const { platform } = run;
  return passGate(run, OIDC, isManaged(platform.spec, 'keycloak'), async () => {
    const stored = await readSecretKey(run.pass, nameOf(platform, 'oidcSecret'), OIDC_SECRET_KEY);
    if (stored && isSettled(run, OIDC) && !secretsOfCoreChanged(run)) return;
    return inSession(run, OIDC, 'OIDCConfigFailed', async (keycloak) => {
      const oidcClientSecret = await keycloak.clientSecret();
      if (!oidcClientSecret) return awaitImport(run);
      await run.revise({ oidcClientSecret });
      await keycloak.setClientUrls(urlsToSet(run));
      await keycloak.addSubjectClaim();
      if (realmToImport(run)?.bruteForceProtected) await keycloak.protectAgainstBruteForce();
    });
  });
}

export function createAdministrator(run: Run): Promise<void> {
  const { pass, platform } = run;
  return passGate(run, ADMINISTRATOR, adminPassword(platform.spec), async () => {
    if (isSettled(run, ADMINISTRATOR)) return;
    if (findCondition(pass.status, OIDC.condition)?.reason === 'WaitingForKeycloak') {
      // Once the realm has been seen, the password may have been used and its Secret deleted.
      const password = run.rendered.pendingSecrets.includes(nameOf(platform, 'oidcSecret'))
        ? await firstPassword(run)
        : '';
      if (typeof password !== 'string') return password;
      return { reason: 'WaitingForKeycloak', message: 'The administrator is created once Keycloak has the realm.' };
    }
    // An earlier release kept no record but this condition.
    const wasCreated = isFromOtherRelease(run, ADMINISTRATOR);
    return inSession(run, ADMINISTRATOR, 'AdminUserFailed', async (keycloak) => {
      if (!(await keycloak.hasAdministrator(platform.spec)) && !wasCreated) {
        const password = await firstPassword(run);
        if (typeof password !== 'string') return password;
        await keycloak.createAdministrator(platform.spec, password);
      }
      await keycloak.recordAdministrator(platform.spec);
    });
  });
}

async function firstPassword({ pass, platform }: Run): Promise<string | Waiting> {
  const { secret, key } = adminPassword(platform.spec)!;
  const password = await readSecretKey(pass, secret, key);
  if (!password)
    return { reason: 'WaitingForPassword', message: `Put the password in Secret ${secret}, under ${key}.` };
  if (!hasStrayWhiteSpace(password)) return password;
  return {
    reason: 'StrayWhiteSpace',
    message: `The key ${key} of Secret ${secret} begins or ends with white space, which nobody would type. Remove it.`,
  };
}

function isSettled(run: Run, gate: Gate): boolean {
  return isTrueAt(run.pass.status, gate.condition, run.platform.metadata.generation) && !isFromOtherRelease(run, gate);
}

/** Whether this generation was set up by a release with another message, which may have done less to the realm. */
function isFromOtherRelease({ pass, platform }: Run, { condition, ready }: Gate): boolean {
  const found = findCondition(pass.status, condition);
  if (!found || found.observedGeneration !== platform.metadata.generation) return false;
  return found.status === 'True' ? found.message !== ready.message : found.reason === PARTLY_READY;
}

/** The change may be an edit of the client secret, which must be put right before core restarts with it. */
function secretsOfCoreChanged({ facts, rendered }: Run): boolean {
  const [running, wanted] = [
    facts.workload?.(WORKLOADS.core),
    rendered.workloads.find(({ metadata }) => metadata.name === WORKLOADS.core),
  ].map((core) => core?.spec?.template.metadata?.annotations?.[SECRETS_CHECKSUM]);
  return running !== undefined && running !== wanted;
}

function awaitImport(run: Run): Waiting {
  run.lookAgainIn(IMPORT_POLL_MS);
  const command = `kubectl -n ${run.platform.metadata.namespace} describe keycloakrealmimports`;
  return { reason: 'WaitingForKeycloak', message: `Waiting for the realm to be imported. See: ${command}` };
}

interface Realm {
  readonly bruteForceProtected?: boolean;
  readonly clients: { readonly clientId?: string; readonly redirectUris?: string[]; readonly webOrigins?: string[] }[];
}

function realmToImport({ rendered }: Run): Realm | undefined {
  return (rendered.realmImport[0] as { spec?: { realm: Realm } } | undefined)?.spec?.realm;
}

/** A client that came with the user's realm, and has addresses of its own, keeps them. A wildcard is not one. */
function urlsToSet(run: Run): ClientUrls | undefined {
  const urls = clientUrls(run.platform.spec);
  const client = realmToImport(run)?.clients.find((each) => each?.clientId === OIDC_CLIENT_ID);
  const imported = [client?.redirectUris ?? [], client?.webOrigins ?? []].flat();
  return imported.some((url) => url === urls?.redirect || isWildcard(url)) ? urls : undefined;
}

type Work = (keycloak: KeycloakAdmin) => Promise<Waiting | void>;

/** A realm that only waits to be brought up to date still signs people in, so the Platform stays available. */
async function inSession(run: Run, gate: Gate, failureReason: string, work: Work): Promise<Waiting | void> {
  const waiting = await attempt(run, failureReason, work);
  if (!waiting || !isFromOtherRelease(run, gate)) return waiting;
  return { reason: PARTLY_READY, message: `The realm has yet to be updated for this release. ${waiting.message}` };
}

async function attempt(run: Run, failureReason: string, work: Work): Promise<Waiting | void> {
  const { pass, platform } = run;
  const secret = nameOf(platform, 'keycloakAdminSecret');
  const waiting = { reason: 'WaitingForKeycloak', message: `Waiting for KeycloakReady, and for Secret ${secret}.` };
  if (!isTrue(pass.status, 'KeycloakReady')) return waiting;
  const login = await readLogin(pass, secret);
  if (!login) return waiting;

  // The rest of the pass waits for this, so a Keycloak that hangs must not take long.
  const signal = AbortSignal.any([pass.signal, AbortSignal.timeout(SESSION_LIMIT_MS)]);
  const access = { url: keycloakUrl(platform), realm: realmOf(platform.spec), ...login, signal };
  try {
    return await work(await KeycloakAdmin.signIn(access));
  } catch (error) {
    if (!(error instanceof HttpError) || pass.signal.aborted) throw error;
    run.lookAgainIn(RETRY_MS);
    if (error instanceof AdministratorRefused) {
      const message = `Keycloak refuses the administrator: ${error.message}. Change spec.registerAdmin, or the password.`;
      return { reason: failureReason, message };
    }
    const remedy = `Check that the operator can reach Keycloak, and that Secret ${secret} holds a working login`;
    return { reason: failureReason, message: `A call to Keycloak failed: ${error.message}. ${remedy}.` };
  }
}
