import { CNPG_CLUSTER, RABBITMQ_VHOST } from '../../../../core/foreign-types';
import type { KubeObject } from '../../../../core/objects';
import { PLATFORM } from '../declaration';
import { checkUpgradePath } from '../guards';
import { refuseSecondPlatform } from '../guards/version';
import { allWorkloads, type Cache, managedObjects } from '../live';
import { MigrationRefusal, requestedPath, type UpgradePath } from '../migration/upgrade-path';
import type { Platform } from '../schema';

/** Comes before the rest of the decision, since the version says which Secrets and ConfigMaps must be read. */
export function upgradePathOf(live: Cache): UpgradePath {
  const platform = live.object;
  const others = live.list(PLATFORM).filter(({ metadata }) => metadata.name !== platform.metadata.name);
  refuseSecondPlatform(platform, [platform, ...others]);
  return chooseUpgradePath(platform, [
    ...allWorkloads(live),
    ...managedObjects(live, [RABBITMQ_VHOST]),
    ...managedObjects(live, [CNPG_CLUSTER]),
  ]);
}

/** `objects` holds the Platform's own live objects. Throws a Refusal where there is no safe path. */
export function chooseUpgradePath(platform: Platform, objects: readonly KubeObject[]): UpgradePath {
  const path = requestedPath(platform, objects);
  const refusal = checkUpgradePath({ platform, path, objects });
  if (refusal) throw new MigrationRefusal(refusal.reason, refusal.message);
  return path;
}
