import { KEYCLOAK_REALM_IMPORT } from '../../../../core/foreign-types';
import { parseReference } from '../../../../core/image-reference';
import { amountOf } from '../../../../core/quantity';
import { isOlderVersion } from '../../../../core/versions';
import { findCondition, isTrue } from '../../../../runtime/pass/conditions';
import type { PlatformState } from '../decision/observation';
import { dataVersionOf, versionThatRan } from '../decision/running-versions';
import { type Engine, ENGINES } from '../engines';
import { type Infrastructure, isManaged, realmOf } from '../features';
import { statusOf } from '../live';
import { nameOf } from '../names';
import type { Cause } from '../status/report';
import { liveEngine, renderedEngine } from './engines';

/** The changes that PostgreSQL, RabbitMQ, Keycloak or their operators cannot carry out. */

type Check = (state: PlatformState) => Cause | undefined;
type Server = 'database' | 'messaging';

export function impossibleVersion(part: Infrastructure): Check {
  const { name, imageField } = ENGINES[part];
  const field = `spec.${part}.managed.version`;
  return (state) => {
    const engine = renderedEngine(state, part);
    const image = engine?.spec?.[imageField];
    const ran = image ? versionThatRan(state.live, part) : undefined;
    if (!engine || !ran) return undefined;
    const wanted = dataVersionOf(part, image);
    if (!wanted) {
      if (isSameRelease(image, liveEngine(state, engine)?.spec?.[imageField])) return undefined;
      const message = `${name} ${ran} has run here, and the new image's tag does not say which version it is. Set ${field}, or the tag in the overrides, to one that starts with ${ran} or a later version.`;
      return { reason: 'VersionUnreadable', message };
    }
    if (isOlderVersion(wanted, ran)) {
      const message = `${name} ${ran} has run here, and ${wanted} cannot read its data. Set ${field} back to a release of ${ran}.`;
      return { reason: 'EngineDowngradeForbidden', message };
    }
    const oldest = part === 'messaging' && oldestBrokerFor(wanted);
    if (!oldest || !isOlderVersion(ran, oldest)) return undefined;
    const message = `${name} ${ran} has run here, and ${wanted} takes over only from ${oldest} or later. Set ${field} back to a release of ${ran}, and upgrade in steps.`;
    return { reason: 'UpgradeStepRequired', message };
  };
}

/** A mirror changes only the repository. */
function isSameRelease(...images: [unknown, unknown]): boolean {
  const [a, b] = images.map((image) => parseReference(String(image)));
  return a!.tag === b!.tag && a!.digest === b!.digest;
}

/** RabbitMQ upgrades from one series to the next, except that 3.13 may go straight to any of 4.0 to 4.2. */
function oldestBrokerFor(series: string): string | undefined {
  const [major, minor] = series.split('.').map(Number) as [number, number];
  if (major === 4 && minor <= 2) return '3.13';
  return minor > 0 ? `${major}.${minor - 1}` : undefined;
}

interface Capacity {
  readonly size: string;
  readonly storageClass?: string;
  readonly nodes?: number;
}

function capacityOf({ spec }: Engine): Capacity {
  const { storage, persistence, replicas } = spec as {
    storage?: { size?: string; storageClass?: string };
    persistence?: { storage?: string | number; storageClassName?: string };
    replicas?: number;
  };
  return {
    size: String(storage?.size ?? persistence?.storage),
    storageClass: storage?.storageClass ?? persistence?.storageClassName,
    nodes: replicas,
  };
}

/** A spec that the broker's operator has turned down is not what runs, so it can still be corrected. */
function capacityChange(state: PlatformState, part: Server): { from: Capacity; to: Capacity } | undefined {
  const wanted = renderedEngine(state, part);
  const live = wanted && liveEngine(state, wanted);
  if (!live || findCondition(statusOf(live), 'ReconcileSuccess')?.status === 'False') return undefined;
  return { from: capacityOf(live), to: capacityOf(wanted) };
}

export function smallerStorage(part: Server): Check {
  return (state) => {
    const { from, to } = capacityChange(state, part) ?? {};
    if (!(amountOf(to?.size) < amountOf(from?.size))) return undefined;
    const message = `The volumes of ${ENGINES[part].name} cannot shrink from ${from!.size} to ${to!.size}. Set spec.${part}.managed.storage.size back to ${from!.size}.`;
    return { reason: 'StorageCannotShrink', message };
  };
}

export function storageClassChanged(part: Server): Check {
  const whatMoves = {
    database: 'Only instances that are added or made again get it; the volumes that exist stay where they are.',
    messaging: 'The volumes that exist stay where they are, and only a new broker is sure to get it.',
  }[part];
  return (state) => {
    const { from, to } = capacityChange(state, part) ?? {};
    if (from?.storageClass === to?.storageClass) return undefined;
    const message = `The new storage class of ${ENGINES[part].name} moves no data. ${whatMoves}`;
    return { reason: 'StorageClassChanged', message };
  };
}

/** RabbitMQ's operator can stop all nodes, but it cannot take one out of the cluster. */
export function fewerBrokerNodes(state: PlatformState): Cause | undefined {
  const { from, to } = capacityChange(state, 'messaging') ?? {};
  if (!from?.nodes || !to?.nodes || to.nodes >= from.nodes) return undefined;
  const message = `The broker cannot go from ${from.nodes} nodes to ${to.nodes}. Set spec.messaging.managed.replicas back to ${from.nodes}.`;
  return { reason: 'BrokerCannotShrink', message };
}

export function realmRenamed({ live, platform }: PlatformState): Cause | undefined {
  if (!isManaged(platform.spec, 'keycloak')) return undefined;
  const name = nameOf(platform, 'realmImport');
  const realmImport = live.get(KEYCLOAK_REALM_IMPORT, name);
  const imported = (realmImport?.spec?.realm as { realm?: string } | undefined)?.realm;
  if (!imported || !isTrue(statusOf(realmImport), 'Done') || imported === realmOf(platform.spec)) return undefined;
  return {
    reason: 'RealmCannotBeRenamed',
    message:
      `The users are in realm ${imported}, and would not move to another. Set spec.keycloak.realm back to ${imported}. ` +
      `To use realm ${realmOf(platform.spec)} without them, delete KeycloakRealmImport ${name}.`,
  };
}
