import { CNPG_BACKUP, VOLUME_SNAPSHOT } from '../../../../core/foreign-types';
import { displayName, type KubeObject, type ResourceType } from '../../../../core/objects';
import { isApiError } from '../../../../kube/errors';
import { pruneGuardPatch } from '../../../../kube/ssa/prune-guard';
import { managedObjects } from '../live';
import { MANAGED_KINDS } from '../managed-kinds';
import { nameOf } from '../names';
import type { PlatformPass } from './status-writer';

const RETRY_MS = 60_000;

/**
 * Protects from Argo CD's pruning what an earlier release left and no step applies again: the realm import, old backups
 * and their snapshots, and parts that are no longer managed. Gives the delay after which to try again, if any.
 */
export async function protectFromPruning(pass: PlatformPass): Promise<number | undefined> {
  const kinds = [...Object.values(MANAGED_KINDS).flatMap(({ stages }) => stages.flat()), CNPG_BACKUP];
  const results: boolean[] = [];
  for (const type of kinds) {
    for (const live of managedObjects(pass, [type])) results.push(await protect(pass, type, live));
  }
  const labels = { 'cnpg.io/cluster': nameOf(pass.object, 'database') };
  for (const live of pass.list(VOLUME_SNAPSHOT, { labels })) results.push(await protect(pass, VOLUME_SNAPSHOT, live));
  return results.every(Boolean) ? undefined : RETRY_MS;
}

async function protect(pass: PlatformPass, type: ResourceType, live: KubeObject): Promise<boolean> {
  const patch = pruneGuardPatch(live);
  try {
    if (patch) await pass.patch(type, live, patch);
    return true;
  } catch (error) {
    // The webhook of an upstream operator that is down must not stop the rest of the pass.
    if (!isApiError(error)) throw error;
    pass.log.warn(`Could not guard ${displayName(live)} from pruning (HTTP ${error.code})`);
    return false;
  }
}
