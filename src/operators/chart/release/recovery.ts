import { type AnyObject, displayName, identityOf, isOfType } from '../../../core/objects';
import { ifFound } from '../../../kube/errors';
import { childrenOf, objectsIn, writtenType } from '../children';
import { RESOURCE_POLICY, survivorsOf } from './claims';
import type { Job } from './job';
import { dropHistory, dropPending, type History, isOwn, readHistory, type Release } from './releases';

/**
 * Undoes a failed or interrupted change, and returns the revision that is deployed afterwards. A release that failed
 * under someone else may well be running, as after `helm install --wait` timed out, so it is left to be upgraded.
 */
export async function rollBackUnfinished(
  job: Job,
  { last, deployed, superseded }: History,
): Promise<Release | undefined> {
  const { pass, key, helm } = job;
  if (!last || last === deployed) return deployed;
  if (last.labels.status === 'failed' && !isOwn(last)) return undefined;

  const good = deployed ?? superseded;
  if (good) {
    await keepClaims(job, last, good);
    await helm.rollBack(good.version);
    pass.event('Warning', 'RolledBack', `Revision ${last.version} failed; rolled back to ${good.version}.`);
    return (await readHistory(pass.client, key)).deployed;
  }
  // Only the history is left of a release that was uninstalled with --keep-history.
  if (last.labels.status === 'uninstalled') await dropHistory(job.client, key);
  else if (isOwn(last)) await (last.version === 1 ? undoInstall(job, last) : dropPending(job.client, key));
  return undefined;
}

/** Removes the operator's own first install, except for its data. The next install adopts what is left. */
async function undoInstall({ pass, plan, key, helm, client }: Job, { manifest }: Release): Promise<void> {
  const children = childrenOf(plan, key, manifest);
  const survivors = survivorsOf(children.map(({ object }) => object));
  if (survivors.length === 0) return helm.uninstall();

  // Helm cannot uninstall a part of a release.
  for (const child of children.toReversed()) {
    if (!survivors.includes(child.object)) await client.delete(writtenType(child), child.object);
  }
  await dropHistory(client, key);
  pass.event(
    'Normal',
    'DataKept',
    `The failed install was removed, except for ${survivors.map(displayName).join(', ')}.`,
  );
}

/** A rollback deletes whatever only the failed revision has, unless the live object is marked to be kept. */
async function keepClaims({ plan, key, client }: Job, failed: Release, good: Release): Promise<void> {
  const objectsOf = ({ manifest }: Release): AnyObject[] =>
    objectsIn(manifest, plan.chart.name).map((object) => ({
      ...object,
      metadata: { ...object.metadata, namespace: object.metadata.namespace || key.namespace },
    }));
  const staying = new Set(objectsOf(good).map(identityOf));
  for (const object of survivorsOf(objectsOf(failed).filter((each) => !staying.has(identityOf(each))))) {
    const type = plan.children.find((child): boolean => isOfType(object, child));
    const patch = { metadata: { annotations: { [RESOURCE_POLICY]: 'keep' } } };
    if (type) await ifFound(client.patch({ ...type, apiVersion: object.apiVersion }, object, patch));
  }
}
