import { CNPG_CLUSTER } from '../../../../core/foreign-types';
import { identityOf, isOfType, type KubeObject } from '../../../../core/objects';
import type { Guard } from '../../../../definition/insight';
import { backupPolicyOf } from '../backup/policy';
import { type Engine, ENGINES, majorUpgradeOf } from '../engines';
import { INFRASTRUCTURE, isManaged } from '../features';
import { nameOf } from '../names';
import { distributionChange } from '../database/image';
import { clusterImage } from '../render/database';
import { previewPlatform } from '../render/preview';
import type { Platform } from '../schema';
import { hasTimedOut, isForced, type Migration } from './record';
import { type Route, STRANDED_VHOST, strandsVhost } from './route';

/** What a changed Platform would meet on its route. It carries the live status, and `live` holds its own objects. */
export function foresee(platform: Platform, route: Route, live: readonly KubeObject[]): Guard[] {
  return [
    ...routeGuards(platform, route),
    ...(strandsVhost(platform, route, live) ? [STRANDED_VHOST] : []),
    ...engineGuards(platform, route, live),
  ];
}

function backupBefore({ spec }: Platform, what: string): Guard[] {
  const message = `${what} waits for a fresh backup of the database.`;
  return backupPolicyOf(spec)?.beforeUpgrade ? [{ reason: 'WaitingForBackup', message }] : [];
}

function routeGuards(platform: Platform, { by, from, to }: Route): Guard[] {
  if (by === 'abort')
    return [{ reason: 'MigrationAborted', message: `The migration is given up, and ${from.name} serves again.` }];
  if (platform.status?.upgrade) return midwayGuards(platform, platform.status.upgrade);
  if (by === 'stay') return [];
  const message = `The broker is migrated from ${from.name} to ${to.name}. The API and the interface are down until core has restarted, and remote proxies must enrol again.`;
  return [
    ...backupBefore(platform, `The upgrade to ${to.name}`),
    ...(by === 'migrate' ? [{ reason: 'Fencing', message }] : []),
  ];
}

function midwayGuards(platform: Platform, migration: Migration): Guard[] {
  const subject = `The migration to ${migration.toVersion}`;
  if (isForced(migration, platform.spec)) {
    const reason = migration.phase === 'CleaningUp' ? 'CleaningUp' : 'CuttingOver';
    const forced = {
      reason,
      message: `${subject} is forced: what is still queued in the old virtual host is discarded.`,
    };
    return [...(hasTimedOut(migration) ? backupBefore(platform, subject) : []), forced];
  }
  return hasTimedOut(migration)
    ? [{ reason: 'DrainTimeout', message: `${subject} has timed out, and stays so until it is given up or forced.` }]
    : [{ reason: migration.phase, message: `${subject} is under way, and goes on.` }];
}

function engineGuards(platform: Platform, { to }: Route, live: readonly KubeObject[]): Guard[] {
  const rendered = previewPlatform({ ...platform, spec: { ...platform.spec, version: to.name } }, []);
  return INFRASTRUCTURE.flatMap((part): Guard[] => {
    const { type, object, keepsData } = ENGINES[part];
    const running = live.find(({ kind, metadata }) => kind === type.kind && metadata.name === nameOf(platform, object));
    if (!running) return [];
    if (!isManaged(platform.spec, part)) {
      const message = `${type.kind} ${running.metadata.name} is no longer managed. It is left running, with its data.`;
      return [{ reason: 'NoLongerManaged', message }];
    }
    const wanted: Engine | undefined = rendered.find((each) => identityOf(each) === identityOf(running));
    if (wanted?.spec && isOfType(running, CNPG_CLUSTER)) {
      const { image, refused } = clusterImage(platform.spec, { cluster: running });
      if (refused) return [distributionChange(refused)];
      wanted.spec.imageName = image;
    }
    const upgrade = wanted && majorUpgradeOf(part, running, wanted, to);
    if (!upgrade) return [];
    const move = `The move of spec.${part} from major version ${upgrade.from} to ${upgrade.to}`;
    if (platform.spec[part]?.managed?.upgradeAcknowledged) return keepsData ? backupBefore(platform, move) : [];
    return [
      {
        reason: 'MajorUpgradeNeedsAck',
        message: `${move} is held until its managed.upgradeAcknowledged is set.`,
      },
    ];
  });
}
