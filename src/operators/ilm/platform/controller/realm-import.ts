import { KEYCLOAK_REALM_IMPORT } from '../../../../core/foreign-types';
import type { KubeObject } from '../../../../core/objects';
import { createdAt, timeOf } from '../../../../core/time';
import { findCondition } from '../../../../runtime/pass/conditions';
import type { Decision } from '../decision';
import { nameOf } from '../names';
import { awaitChildren } from '../status/children';
import type { Cause } from '../status/report';
import type { PlatformPass } from './status-writer';

const REASONS = { waiting: 'WaitingForKeycloak', failed: 'RealmImportFailed' } as const;
const SHORTEST_ATTEMPT_MS = 20_000;
const LONGEST_ATTEMPT_MS = 15 * 60_000;

/** Keycloak imports a realm only once, so an import is left as it is, unless it has failed. */
export async function importRealm(pass: PlatformPass, { platform, desired }: Decision): Promise<Cause | undefined> {
  const live = pass.get(KEYCLOAK_REALM_IMPORT, nameOf(platform, 'realmImport'));
  const outcome = live && awaitChildren([live], REASONS);
  if (live && outcome?.reason !== REASONS.failed) return outcome;
  if (desired.realmImport.length === 0) {
    const name = platform.spec.keycloak?.managed?.realmImport?.configMapRef;
    return { reason: 'RealmImportConfigMapMissing', message: `The realm comes from ConfigMap ${name}. Create it.` };
  }
  const applied = await pass.apply(desired.realmImport, { retain: true });
  if (!outcome) return awaitChildren(applied, REASONS);

  // The Keycloak operator runs one Job for an import, so only a new import brings another. It skips a realm that exists.
  const since = timeOf(findCondition(platform.status, 'KeycloakReady')?.lastTransitionTime) ?? Infinity;
  const leftMs = nextAttemptAt(applied[0]!, since) - pass.now.getTime();
  if (leftMs <= 0) await pass.delete(applied[0]!);
  const log = `kubectl -n ${platform.metadata.namespace} logs job/${nameOf(platform, 'realmImport')}`;
  return {
    reason: outcome.reason,
    message: `The realm import has failed, and will be tried again. See: ${log}`,
    requeueMs: leftMs > 0 ? leftMs : undefined,
  };
}

/** At once for a realm that has changed, and otherwise the later the longer Keycloak has not been ready. */
export function nextAttemptAt(failed: KubeObject, notReadySince: number): number {
  if (failed.metadata.generation! > 1) return 0;
  const pause = (createdAt(failed) - notReadySince) / 2;
  return createdAt(failed) + Math.min(Math.max(pause, SHORTEST_ATTEMPT_MS), LONGEST_ATTEMPT_MS);
}
