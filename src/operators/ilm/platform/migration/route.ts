import { DEPLOYMENT, STATEFUL_SET } from '../../../../core/builtin-types';
import { RABBITMQ_VHOST } from '../../../../core/foreign-types';
import { isOfType, type KubeObject } from '../../../../core/objects';
import type { View } from '../../../../core/operator/view';
import type { Workload } from '../../shared/rollout';
import { brokerOf } from '../connections';
import { chooseVersion, refuseRival } from '../controller/guards';
import { PLATFORM } from '../declaration';
import { componentsOf, isManaged, settingsOf } from '../features';
import { allWorkloads, managedObjects } from '../live';
import { VERSION_ANNOTATION, WORKLOADS } from '../names';
import { Refusal } from '../refusal';
import type { Platform, PlatformSpec } from '../schema';
import { findVersion, type PlatformVersion, VERSIONS } from '../versions';
import { haveInputsChanged, isReversible, type Migration } from './record';

/** How a Platform gets from the version that it runs to the one that it asks for. */
export interface Route {
  /** `upgrade` is a plain apply. `migrate` starts a broker migration or goes on with one, and `abort` gives one up. */
  readonly by: 'stay' | 'upgrade' | 'migrate' | 'abort';
  readonly from: PlatformVersion;
  readonly to: PlatformVersion;
}

/** Refused for a reason that the migration's own condition repeats. */
export class MigrationRefusal extends Refusal {}

const PHASES: readonly string[] = ['Fencing', 'Draining', 'CuttingOver', 'CleaningUp'] satisfies Migration['phase'][];

/** The route of the Platform in view. Throws a Refusal where there is none, or another Platform has the namespace. */
export function routeOf(view: View<Platform>): Route {
  const platform = view.object;
  const others = view.list(PLATFORM).filter(({ metadata }) => metadata.name !== platform.metadata.name);
  refuseRival(platform, [platform, ...others]);
  return chooseRoute(platform, [...allWorkloads(view), ...managedObjects(view, [RABBITMQ_VHOST])]);
}

/** `live` holds the Platform's own objects. Throws a Refusal where there is no safe route. */
export function chooseRoute(platform: Platform, live: readonly KubeObject[]): Route {
  const { spec, status } = platform;
  if (status?.upgrade) return resume(spec, status.upgrade);

  // A Platform that is restored from a backup of the cluster has lost its status, but its pods still tell.
  const core = workloadsIn(live).find(({ metadata }) => metadata.name === WORKLOADS.core);
  const running = status?.observedVersion || core?.spec?.template.metadata?.annotations?.[VERSION_ANNOTATION];
  const to = chooseVersion(spec.version, running);
  if (!running && ((core && !spec.version) || hasEarlierTopology(platform, to, live))) {
    throw new MigrationRefusal(
      'MigrationRunningVersionUnrecorded',
      'Objects of this Platform exist, but nothing says which version they are for. Set spec.version to the version that last ran, and upgrade afterwards.',
    );
  }
  const from = running ? knownVersion(running) : to;
  if (from === to) return { by: 'stay', from, to };
  if (isManaged(spec, 'messaging')) return { by: managedRoute(platform, from, to, live), from, to };
  requireAcknowledgement(spec, from, to);
  return { by: 'upgrade', from, to };
}

/** The workloads whose live kind is not the one that the spec names. */
export function switchingKinds(
  spec: PlatformSpec,
  version: PlatformVersion,
  live: readonly Pick<KubeObject, 'kind' | 'metadata'>[],
): string[] {
  const isOtherKind = (name: string, wanted: string): boolean =>
    live.some(({ kind, metadata }) => metadata.name === name && kind !== wanted);
  return componentsOf(spec, version)
    .filter((key) => isOtherKind(WORKLOADS[key], settingsOf(spec, key).workloadType))
    .map((key) => WORKLOADS[key]);
}

export const STRANDED_VHOST = {
  reason: 'VirtualHostLeftBehind',
  message:
    'The broker keeps a virtual host that is no longer used, and nothing consumes what is queued there. Move those ' +
    'messages or set spec.messaging.virtualHost back, then delete the unused Vhost and its objects.',
};

/** Whether a managed broker has a virtual host that is neither in use nor a migration's to drain. */
export function strandsVhost(platform: Platform, { from, to }: Route, live: readonly KubeObject[]): boolean {
  const used = [from, to].map((version) => brokerOf(platform, version).vhost);
  return isManaged(platform.spec, 'messaging') && vhostsIn(live).some((name) => !used.includes(name));
}

function workloadsIn(live: readonly KubeObject[]): Workload[] {
  return live.filter((object) => isOfType(object, DEPLOYMENT) || isOfType(object, STATEFUL_SET));
}

function vhostsIn(live: readonly KubeObject[]): string[] {
  return live.filter((object) => isOfType(object, RABBITMQ_VHOST)).map(({ spec }) => spec.name);
}

function hasEarlierTopology(platform: Platform, version: PlatformVersion, live: readonly KubeObject[]): boolean {
  const exists = (each: PlatformVersion): boolean => vhostsIn(live).includes(brokerOf(platform, each).vhost);
  return (
    isManaged(platform.spec, 'messaging') &&
    !exists(version) &&
    VERSIONS.slice(0, VERSIONS.indexOf(version)).some(exists)
  );
}

function knownVersion(name: string): PlatformVersion {
  const version = findVersion(name);
  if (version) return version;
  throw new MigrationRefusal(
    'MigrationSourceVersionUnknown',
    `The status records version ${name}, which this operator does not know, so it cannot tell what the broker needs. Go on with an operator that knows it.`,
  );
}

function requireAcknowledgement(spec: PlatformSpec, from: PlatformVersion, to: PlatformVersion): void {
  const exchangesOf = ({ topology }: PlatformVersion) => [topology.directExchange, topology.topicExchange];
  const dropsExchange = exchangesOf(from).some((name) => name && !exchangesOf(to).includes(name));
  if (!dropsExchange || spec.messaging.migrationAcknowledgedForVersion === to.name) return;
  throw new MigrationRefusal(
    'ExternalMessagingMigrationRequired',
    `${to.name} uses other exchanges than ${from.name}. Drain your broker and prepare it as docs/upgrades.md says, then set spec.messaging.migrationAcknowledgedForVersion to ${to.name}.`,
  );
}

function managedRoute(
  platform: Platform,
  from: PlatformVersion,
  to: PlatformVersion,
  live: readonly KubeObject[],
): Route['by'] {
  const { spec } = platform;
  if (from.topology.vhost === to.topology.vhost) return 'upgrade';
  const vhosts = vhostsIn(live);
  if (vhosts.length > 0 && !vhosts.includes(brokerOf(platform, from).vhost)) {
    throw new MigrationRefusal(
      'MigrationVirtualHostPinned',
      'spec.messaging.virtualHost does not match the virtual host in use, whose messages would be stranded. Set it back to what it was.',
    );
  }
  if (spec.messaging.virtualHost) return 'upgrade';

  const canBeDrained = ({ topology }: PlatformVersion): boolean =>
    topology.users.some(({ role }) => role === 'administrator');
  if (!canBeDrained(from)) {
    throw new MigrationRefusal(
      'SteppingStoneRequired',
      `The broker cannot be migrated from ${from.name}. Set spec.version to ${VERSIONS.find(canBeDrained)!.name} first, and wait until that runs.`,
    );
  }
  if (spec.core?.timeQualityMonitor?.enabled) {
    throw new MigrationRefusal(
      'MigrationTimeQualityMonitorEnabled',
      'The time-quality monitor publishes from inside core, where it cannot be fenced. Turn off spec.core.timeQualityMonitor until the migration has ended.',
    );
  }
  const switching = switchingKinds(spec, from, workloadsIn(live));
  if (switching.length > 0) {
    throw new MigrationRefusal(
      'WorkloadKindSwitchPending',
      `The workloadType of ${switching.join(', ')} is changing. Set spec.version back to ${from.name} until that is done.`,
    );
  }
  return 'migrate';
}

function resume(spec: PlatformSpec, migration: Migration): Route {
  const [from, to] = [knownVersion(migration.fromVersion), knownVersion(migration.toVersion)];
  if (!PHASES.includes(migration.phase)) {
    throw new MigrationRefusal(
      'MigrationPhaseUnknown',
      `This operator does not know the migration phase ${migration.phase}. Go on with the operator that began it.`,
    );
  }
  const asked = spec.version || (isReversible(migration) ? from : to).name;
  if (asked === from.name && isReversible(migration)) return { by: 'abort', from, to: from };
  if (asked !== to.name) {
    const [reason, why] =
      asked === from.name
        ? ['MigrationForwardOnly', 'has cut over, and cannot be undone']
        : ['MigrationInProgress', 'must end first'];
    throw new MigrationRefusal(reason, `The migration to ${to.name} ${why}. Set spec.version back to ${to.name}.`);
  }
  if (haveInputsChanged(migration, spec)) {
    throw new MigrationRefusal(
      'MigrationInputsChanged',
      'The messaging mode, brokerType, virtualHost and credentials, provisioning.mode and the time-quality monitor must stay as they are during a migration. Undo the change until it has ended.',
    );
  }
  const fenced = (migration.fenced ?? []).map(({ kind, name }) => ({ kind, metadata: { name } }));
  const switching = switchingKinds(spec, from, fenced);
  if (switching.length > 0) {
    throw new MigrationRefusal(
      'MigrationWorkloadKindChanged',
      `The workloadType of ${switching.join(', ')} changed while it is fenced. Undo that until the migration has ended.`,
    );
  }
  return { by: 'migrate', from, to };
}
