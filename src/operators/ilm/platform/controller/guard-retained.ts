import { CNPG_BACKUP, VOLUME_SNAPSHOT } from '../../../../core/foreign-types';
import { displayName, type KubeObject, type ResourceType } from '../../../../core/objects';
import { pruneGuardPatch } from '../../../../kube/ssa/prune-guard';
import { isApiError } from '../../../../kube/errors';
import { managedObjects } from '../live';
import { nameOf } from '../names';
import { PARTS } from './deletion';
import type { Run } from './run';

const RETRY_MS = 60_000;

/**
 * Guards from Argo CD's pruning what an earlier release left and no step applies again: the realm import, old backups
 * and their snapshots, and parts that are no longer managed.
 */
export async function guardRetained(run: Run): Promise<void> {
  const { pass, platform } = run;
  const kinds = [...Object.values(PARTS).flatMap(({ stages }) => stages.flat()), CNPG_BACKUP];
  for (const type of kinds) {
    for (const live of managedObjects(pass, [type])) await guard(run, type, live);
  }
  const labels = { 'cnpg.io/cluster': nameOf(platform, 'database') };
  for (const live of pass.list(VOLUME_SNAPSHOT, { labels })) await guard(run, VOLUME_SNAPSHOT, live);
}

async function guard(run: Run, type: ResourceType, live: KubeObject): Promise<void> {
  const patch = pruneGuardPatch(live);
  if (!patch) return;
  try {
    await run.pass.patch(type, live, patch);
  } catch (error) {
    // The webhook of an upstream operator that is down must not stop the rest of the pass.
    if (!isApiError(error)) throw error;
    run.pass.log.warn(`Could not guard ${displayName(live)} from pruning (HTTP ${error.code})`);
    run.lookAgainIn(RETRY_MS);
  }
}
