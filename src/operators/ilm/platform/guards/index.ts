import type { PlatformConditionType } from '../conditions';
import type { PlatformState } from '../decision/observation';
import { ENGINES } from '../engines';
import { INFRASTRUCTURE, type Infrastructure } from '../features';
import type { PathState } from '../migration/upgrade-path';
import type { Cause } from '../status/report';
import { portInHost } from './addresses';
import * as migration from './broker-migration';
import { coreImageDowngraded } from './core-image';
import { databaseLost, databaseOfAnotherPlatform } from './database';
import { databaseDistributionChanged, restoreSourceTooNew, unacknowledgedMajorUpgrade } from './engines';
import { noLongerManaged, virtualHostLeftBehind } from './left-behind';
import * as secrets from './secrets';
import { backupRequired, brokerMigration } from './upgrade';
import * as limits from './upstream-limits';

/** The points of a pass, in their order, at which a refusal can end it. All that comes before is still applied. */
export type Stage = 'start' | 'infrastructure' | 'secrets' | 'components';

/** What follows when a check finds something. With none of these it is only shown ahead, by `keelson diff`. */
export interface Consequence {
  /** The pass ends before this stage, and the Platform is Degraded. */
  readonly stops?: Stage;
  /** True while the finding stands. Of several findings for one condition, the first is reported. */
  readonly condition?: PlatformConditionType;
  /** Turns False together with a refusal at the start. */
  readonly fails?: PlatformConditionType;
  /** Is sent as a Warning Event, and the change goes ahead. */
  readonly warns?: true;
  /** This engine keeps the image that it runs. */
  readonly holdsEngine?: Infrastructure;
  /** Upgrades wait until a fresh backup has completed. */
  readonly requiresBackup?: true;
}

export type Finding = Cause & Consequence;

type Guard =
  | (Consequence & { readonly check: (state: PlatformState) => Cause | undefined })
  /** Refuses the upgrade path, before anything is rendered or written. */
  | { readonly stops: 'upgrade'; readonly check: (state: PathState) => Cause | undefined };

const SERVERS = ['database', 'messaging'] as const;

/** Every guard of a Platform, for the controller and for `keelson diff`. Of several refusals, the first is reported. */
const GUARDS: readonly Guard[] = [
  { check: migration.externalBrokerNotPrepared, stops: 'upgrade' },
  { check: migration.virtualHostChangedWithVersion, stops: 'upgrade' },
  { check: migration.brokerCannotBeDrained, stops: 'upgrade' },
  { check: migration.timeQualityMonitorEnabled, stops: 'upgrade' },
  { check: migration.workloadKindSwitchPending, stops: 'upgrade' },
  { check: migration.migrationPhaseUnknown, stops: 'upgrade' },
  { check: migration.versionChangedDuringMigration, stops: 'upgrade' },
  { check: migration.inputsChangedDuringMigration, stops: 'upgrade' },
  { check: migration.fencedWorkloadKindChanged, stops: 'upgrade' },

  { check: databaseLost, stops: 'start', fails: 'DatabaseReady' },
  { check: databaseOfAnotherPlatform, stops: 'start' },
  { check: portInHost, stops: 'start' },
  { check: coreImageDowngraded, stops: 'start' },
  ...INFRASTRUCTURE.map((part): Guard => ({ check: limits.impossibleVersion(part), stops: 'start' })),
  ...SERVERS.map((part): Guard => ({ check: limits.smallerStorage(part), stops: 'start' })),
  { check: limits.fewerBrokerNodes, stops: 'start' },
  { check: limits.realmRenamed, stops: 'start' },

  { check: restoreSourceTooNew, stops: 'infrastructure' },
  { check: secrets.missingCredentials, stops: 'secrets' },
  { check: secrets.missingEncryptionKey, stops: 'secrets' },
  { check: secrets.missingTrustedCertificates, stops: 'components' },

  { check: backupRequired, requiresBackup: true },
  { check: brokerMigration },
  ...SERVERS.map((part): Guard => ({ check: limits.storageClassChanged(part), warns: true })),
  { check: noLongerManaged, condition: 'InfrastructureLeftBehind' },
  { check: virtualHostLeftBehind, condition: 'InfrastructureLeftBehind' },
  { check: databaseDistributionChanged, condition: 'DatabaseImageBlocked' },
  ...INFRASTRUCTURE.map((part) => ({
    check: unacknowledgedMajorUpgrade(part),
    condition: ENGINES[part].condition,
    holdsEngine: part,
  })),
  { check: secrets.encryptionKeyReplaced, condition: 'EncryptionKeyBlocked' },
  { check: secrets.encryptionKeyOverridden },
];

const PATH_GUARDS = GUARDS.filter((guard) => guard.stops === 'upgrade');
const STATE_GUARDS = GUARDS.filter((guard) => guard.stops !== 'upgrade');

export const GUARD_CONDITIONS = [...new Set(STATE_GUARDS.flatMap(({ condition }) => condition ?? []))];

export function checkUpgradePath(state: PathState): Cause | undefined {
  return PATH_GUARDS.map(({ check }) => check(state)).find(Boolean);
}

export function checkGuards(state: PlatformState): Finding[] {
  return STATE_GUARDS.flatMap(({ check, ...consequence }) => {
    const cause = check(state);
    return cause ? [{ ...cause, ...consequence }] : [];
  });
}
