import { compareText } from '../../../../core/json';
import { isOlderVersion } from '../../../../core/versions';
import { brokerOf } from '../connections';
import { isRetained } from '../database/records';
import { isManaged } from '../features';
import { clusterIn, coreIn, type VersionState, vhostsIn } from '../migration/upgrade-path';
import type { Platform } from '../schema';
import type { Cause } from '../status/report';
import { findVersion, type PlatformVersion, VERSIONS } from '../versions';

/** The checks that say whether this Platform may run at all, and whether its versions are known and in order. */

export interface NamespaceState {
  readonly platform: Platform;
  /** Every Platform of the namespace, this one included. */
  readonly platforms: readonly Platform[];
}

/** The oldest Platform of a namespace runs. Times are in whole seconds, so one that runs already is never displaced. */
export function anotherPlatformExists({ platform, platforms }: NamespaceState): Cause | undefined {
  const rank = ({ metadata, status }: Platform): string =>
    [status?.observedVersion ? 0 : 1, metadata.creationTimestamp, metadata.name].join(' ');
  const winner = platforms.toSorted((a, b) => compareText(rank(a), rank(b)))[0]?.metadata.name;
  if (winner === undefined || winner === platform.metadata.name) return undefined;
  return {
    reason: 'AnotherPlatformExists',
    message: `A namespace holds one Platform, and this one has ${winner}. Delete this Platform, or create it in another namespace.`,
  };
}

export function versionDowngraded({ platform, running, wanted }: VersionState): Cause | undefined {
  if (platform.status?.upgrade || !running || !isLower(wanted, running)) return undefined;
  return {
    reason: 'DowngradeForbidden',
    message: `${running} has run here and may have changed the database, so ${wanted} cannot. Set spec.version back to ${running}.`,
  };
}

export function versionUnsupported({ platform, wanted }: VersionState): Cause | undefined {
  if (platform.status?.upgrade || findVersion(wanted)) return undefined;
  const supported = VERSIONS.map((each) => each.name).join(', ');
  return {
    reason: 'UnsupportedVersion',
    message: `This operator does not know version ${wanted}. Set spec.version to one of ${supported}.`,
  };
}

export function runningVersionUnrecorded(state: VersionState): Cause | undefined {
  const { platform, objects, running, wanted } = state;
  const version = findVersion(wanted);
  if (platform.status?.upgrade || running || !version) return undefined;
  const hasRun = coreIn(objects) ?? isRetained(clusterIn(objects, platform), platform);
  if (!(hasRun && !platform.spec.version) && !hasEarlierTopology(state, version)) return undefined;
  return {
    reason: 'MigrationRunningVersionUnrecorded',
    message:
      'Objects of this Platform exist, but nothing says which version they are for. Set spec.version to the version that last ran, and upgrade afterwards.',
  };
}

export function recordedVersionUnknown({ platform, running }: VersionState): Cause | undefined {
  const migration = platform.status?.upgrade;
  const recorded = migration ? [migration.fromVersion, migration.toVersion] : running ? [running] : [];
  const unknown = recorded.filter((name) => !findVersion(name));
  if (unknown.length === 0) return undefined;
  return {
    reason: 'MigrationSourceVersionUnknown',
    message: `The status records version ${unknown[0]}, which this operator does not know, so it cannot tell what the broker needs. Go on with an operator that knows it.`,
  };
}

function isLower(a: string, b: string): boolean {
  return [a, b].every((text) => /^\d+\.\d+\.\d+$/.test(text)) && isOlderVersion(a, b);
}

function hasEarlierTopology({ platform, objects }: VersionState, version: PlatformVersion): boolean {
  const exists = (each: PlatformVersion): boolean => vhostsIn(objects).includes(brokerOf(platform, each).vhost);
  return (
    isManaged(platform.spec, 'messaging') &&
    !exists(version) &&
    VERSIONS.slice(0, VERSIONS.indexOf(version)).some(exists)
  );
}
