import { durationMs, preciseTimestamp } from '../../../../core/time';
import type { PlatformReason } from '../conditions';
import { WORKLOADS } from '../names';
import type { PlatformSpec } from '../schema';
import { asksForForce, digestInputs, type Fenced, hasTimedOut, isForced, type Migration } from './record';

/** The broker migration as pure functions: a record and an observation give the next record, and what to do then. */

export const POLL_MS = 15_000;
const CLEAN_POLLS = 3;

/** What the old virtual host holds, or why that is not known. */
export type BrokerObservation = { readonly queued: number; readonly connections: number } | { readonly error: string };

export interface MigrationObservation {
  readonly now: number;
  readonly spec: PlatformSpec;
  /** The workloads that bring new messages, as a fence would record them now. */
  readonly producers: readonly Fenced[];
  /** Names of workloads: those with no pods, those whose template is of the new version, those that run it. */
  readonly stopped: readonly string[];
  readonly updated: readonly string[];
  readonly rolledOut: readonly string[];
  readonly isNewTopologyReady: boolean;
  /** Of the old virtual host's objects: `going` once that itself is being deleted. */
  readonly oldTopology: 'present' | 'going' | 'gone';
  /** Present when `needsBrokerPoll` asked for it. */
  readonly broker?: BrokerObservation;
}

export interface MigrationStep {
  /** To be stored before anything else is done. None once the migration is complete. */
  readonly next: Migration | undefined;
  /** The reason and message of the migration's condition. */
  readonly reason: PlatformReason;
  readonly message: string;
  /** Core stays as it is, on the old version. */
  readonly holdsCore?: boolean;
  readonly reclaims?: 'when-empty' | 'by-force';
}

export function begin(
  fromVersion: string,
  toVersion: string,
  { now, spec, producers }: Pick<MigrationObservation, 'now' | 'spec' | 'producers'>,
): Migration {
  return {
    fromVersion,
    toVersion,
    phase: 'Fencing',
    startedAt: preciseTimestamp(wholeSecond(now)),
    phaseStartedAt: preciseTimestamp(wholeSecond(now)),
    fenced: [...producers],
    inputsHash: digestInputs(spec),
    forceCarriedOver: asksForForce(spec, toVersion) || undefined,
  };
}

export function needsBrokerPoll(migration: Migration, { now, spec, oldTopology }: MigrationObservation): boolean {
  if (isForced(migration, spec) || hasTimedOut(migration)) return false;
  if (migration.phase === 'CleaningUp') return oldTopology === 'present';
  return migration.phase === 'Draining' && !(Date.parse(migration.nextDrainPollAt ?? '') > now);
}

export function advance(stored: Migration, observed: MigrationObservation): MigrationStep {
  const migration = {
    ...stored,
    forceCarriedOver: (stored.forceCarriedOver && asksForForce(observed.spec, stored.toVersion)) || undefined,
    forceAuthorized: isForced(stored, observed.spec) || undefined,
  };
  if (hasTimedOut(migration)) {
    return migration.forceAuthorized
      ? fencing(enter('Fencing', { ...migration, fenced: [...observed.producers] }, observed))
      : timedOut(migration);
  }
  return PHASES[migration.phase](migration, observed);
}

const PHASES: Record<Migration['phase'], (migration: Migration, observed: MigrationObservation) => MigrationStep> = {
  Fencing(migration, observed) {
    const isFenced = isFenceUp(migration, observed);
    if (!isFenced && !isOverdue(migration, observed)) return fencing(migration);
    if (migration.forceAuthorized) return cutOver(migration, observed);
    if (!isFenced) return timedOut(migration);
    return draining({ ...enter('Draining', migration, observed), cleanDrainPolls: 0 });
  },

  Draining(migration, observed) {
    if (migration.forceAuthorized) return cutOver(migration, observed);
    const polled = observed.broker ? afterPoll(migration, observed, observed.broker) : migration;
    if ((polled.cleanDrainPolls ?? 0) >= CLEAN_POLLS) return cutOver(polled, observed);
    return isOverdue(polled, observed) ? timedOut(polled) : draining(polled);
  },

  // Core waits for the scheduler and for provisioning when it starts, and users must wait for core.
  CuttingOver(migration, observed) {
    const { fenced = [] } = migration;
    const gateway = fenced.filter(({ name }) => name === WORKLOADS.gateway);
    const helpers = observed.producers.map(({ name }) => name).filter((name) => name !== WORKLOADS.gateway);
    const rolling = `the rollout of ${helpers.join(' and ')}`;
    if (fenced.length > gateway.length) {
      const isReady = observed.isNewTopologyReady && includesAll(observed.updated, helpers);
      return isReady
        ? cuttingOver({ ...migration, fenced: gateway }, rolling, true)
        : cuttingOver(migration, NEW_TOPOLOGY, true);
    }
    if (!observed.updated.includes(WORKLOADS.core) && !includesAll(observed.rolledOut, helpers))
      return cuttingOver(migration, rolling, true);
    if (!observed.rolledOut.includes(WORKLOADS.core) || !observed.updated.includes(WORKLOADS.gateway)) {
      return cuttingOver(migration, 'the rollout of core', false);
    }
    return cleaningUp(
      enter('CleaningUp', { ...migration, fenced: undefined }, observed),
      'Checking that the old virtual host is idle.',
    );
  },

  CleaningUp(migration, observed) {
    if (observed.oldTopology === 'gone') {
      const message = `The broker is migrated to ${migration.toVersion}. Remote proxies must enrol again.`;
      return { next: undefined, reason: 'MigrationCompleted', message };
    }
    const removing = cleaningUp(migration, "The old virtual host's objects are being deleted.");
    if (migration.forceAuthorized) return { ...removing, reclaims: 'by-force' };
    const obstacle = observed.oldTopology === 'present' && obstacleIn(observed.broker ?? { error: 'not asked' });
    if (!obstacle) return { ...removing, reclaims: 'when-empty' };
    if (!isOverdue(migration, observed))
      return cleaningUp(migration, `The old virtual host is kept for now: ${obstacle}.`);
    const message = `The old virtual host is kept: ${obstacle}. Disconnect its clients and move its messages, or ${howToForce(migration)}.`;
    return { next: migration, reason: 'CleanupBlocked', message };
  },
};

const NEW_TOPOLOGY = "the new version's exchanges, queues and permissions";

function enter(phase: Migration['phase'], migration: Migration, { now }: MigrationObservation): Migration {
  const phaseStartedAt = preciseTimestamp(wholeSecond(now));
  return { ...migration, phase, phaseStartedAt, cleanDrainPolls: undefined, nextDrainPollAt: undefined };
}

function afterPoll(migration: Migration, observed: MigrationObservation, broker: BrokerObservation): Migration {
  const isClean = 'queued' in broker && broker.queued === 0 && isFenceUp(migration, observed);
  return {
    ...migration,
    cleanDrainPolls: isClean ? (migration.cleanDrainPolls ?? 0) + 1 : 0,
    nextDrainPollAt: preciseTimestamp(wholeSecond(observed.now + POLL_MS)),
  };
}

/** No counts, or each message that is consumed would cost a write. */
export function obstacleIn(broker: BrokerObservation): string | undefined {
  if ('error' in broker) return `its state is unknown (${broker.error})`;
  if (broker.queued > 0) return 'it holds messages';
  return broker.connections > 0 ? 'it has connections' : undefined;
}

function fencing(next: Migration): MigrationStep {
  const names = next.fenced!.map(({ name }) => name).join(', ');
  return { next, reason: 'Fencing', message: `Waiting for the pods of ${names} to stop.` };
}

function draining(next: Migration): MigrationStep {
  const message = `Waiting for core to empty the old queues: ${next.cleanDrainPolls ?? 0} of ${CLEAN_POLLS} polls in a row found them empty.`;
  return { next, reason: 'Draining', message };
}

function timedOut(migration: Migration): MigrationStep {
  const message =
    `${migration.phase} did not end within drainTimeout, so ${migration.fromVersion} serves again. ` +
    `Set spec.version back to ${migration.fromVersion} and try later, or ${howToForce(migration)}.`;
  return { next: { ...migration, fenced: undefined }, reason: 'DrainTimeout', message };
}

function cutOver(migration: Migration, observed: MigrationObservation): MigrationStep {
  return cuttingOver(enter('CuttingOver', migration, observed), NEW_TOPOLOGY, true);
}

function cuttingOver(next: Migration, awaited: string, holdsCore: boolean): MigrationStep {
  return { next, reason: 'CuttingOver', message: `Waiting for ${awaited}.`, holdsCore };
}

function cleaningUp(next: Migration, message: string): MigrationStep {
  return { next, reason: 'CleaningUp', message };
}

function howToForce({ toVersion, forceCarriedOver }: Migration): string {
  const field = 'spec.messaging.managed.forceCutoverForVersion';
  return `discard what is queued: ${forceCarriedOver ? `clear ${field}, then set it` : `set ${field}`} to ${toVersion}`;
}

function isFenceUp({ fenced = [] }: Migration, { stopped }: MigrationObservation): boolean {
  return fenced.every(({ name }) => stopped.includes(name));
}

function isOverdue({ phaseStartedAt }: Migration, { now, spec }: MigrationObservation): boolean {
  return now >= Date.parse(phaseStartedAt) + durationMs(spec.messaging.managed?.drainTimeout ?? '15m');
}

/** Rounds up, so that no wait is cut short by being stored. */
function wholeSecond(time: number): number {
  return Math.ceil(time / 1000) * 1000;
}

function includesAll(names: readonly string[], wanted: readonly string[]): boolean {
  return wanted.every((name) => names.includes(name));
}
