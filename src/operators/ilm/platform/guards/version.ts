import { compareText } from '../../../../core/json';
import { isOlderVersion } from '../../../../core/versions';
import { Refusal } from '../refusal';
import type { Platform } from '../schema';
import { DEFAULT_VERSION, findVersion, type PlatformVersion, VERSIONS } from '../versions';

/** The oldest Platform of a namespace runs. Times are in whole seconds, so one that runs already is never displaced. */
export function refuseSecondPlatform(platform: Platform, all: readonly Platform[]): void {
  const rank = ({ metadata, status }: Platform): string =>
    [status?.observedVersion ? 0 : 1, metadata.creationTimestamp, metadata.name].join(' ');
  const winner = all.toSorted((a, b) => compareText(rank(a), rank(b)))[0]?.metadata.name;
  if (winner === undefined || winner === platform.metadata.name) return;
  throw new Refusal(
    'AnotherPlatformExists',
    `A namespace holds one Platform, and this one has ${winner}. Delete this Platform, or create it in another namespace.`,
  );
}

/** The version to run, given the spec's and the one that runs. */
export function chooseVersion(asked: string | undefined, running: string | undefined): PlatformVersion {
  const name = asked || running || DEFAULT_VERSION.name;
  if (running && isLower(name, running)) {
    throw new Refusal(
      'DowngradeForbidden',
      `${running} has run here and may have changed the database, so ${name} cannot. Set spec.version back to ${running}.`,
    );
  }
  const version = findVersion(name);
  if (version) return version;
  const supported = VERSIONS.map((each) => each.name).join(', ');
  throw new Refusal(
    'UnsupportedVersion',
    `This operator does not know version ${name}. Set spec.version to one of ${supported}.`,
  );
}

function isLower(a: string, b: string): boolean {
  return [a, b].every((text) => /^\d+\.\d+\.\d+$/.test(text)) && isOlderVersion(a, b);
}
