import type { KubeObject } from '../../core/objects';
import { driftedFields } from './drift';

/** What happened to one object, or what would after a dry run. */
export interface Change {
  /** `retained` was kept by a prune, and `skipped` was already gone or is no longer ours. */
  readonly action: 'created' | 'configured' | 'unchanged' | 'deleted' | 'retained' | 'skipped';
  readonly object: KubeObject;
  /** The paths of the fields that were configured, without their values. */
  readonly fields?: readonly string[];
}

export type ChangeSet = readonly Change[];

/** Compares the live object with the server's answer to an apply or a dry run. */
export function changeOf(live: KubeObject | undefined, applied: KubeObject): Change {
  if (!live) return { action: 'created', object: applied };
  const fields = driftedFields(live, applied);
  return fields.length > 0 ? { action: 'configured', object: applied, fields } : { action: 'unchanged', object: live };
}
