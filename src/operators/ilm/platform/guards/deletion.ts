import type { KubeObject } from '../../../../core/objects';
import { createdAt } from '../../../../core/time';
import { findCondition } from '../../../../runtime/pass/conditions';
import type { Infrastructure } from '../features';
import { MANAGED_KINDS } from '../managed-kinds';
import type { Platform } from '../schema';

/**
 * Whether this very Platform made the objects of a part, or took them up by running on them. Their own marks do not
 * tell, since those name every earlier Platform of the same name too.
 */
export function madeOrTookUp(platform: Platform, part: Infrastructure, objects: readonly KubeObject[]): boolean {
  if (!findCondition(platform.status, MANAGED_KINDS[part].condition)) return false;
  return Boolean(platform.status?.observedVersion) || objects.every((each) => createdAt(each) >= createdAt(platform));
}
