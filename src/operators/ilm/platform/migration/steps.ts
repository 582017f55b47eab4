import { conditionsOf, findCondition } from '../../../../runtime/pass/conditions';
import { awaitFreshBackup } from '../backup/before-upgrade';
import { UPGRADE_WAITING } from '../backup/policy';
import type { Run } from '../controller/run';
import { allWorkloads, liveWorkloads } from '../live';
import { WORKLOADS } from '../names';
import { Refusal } from '../refusal';
import { runsOtherImage } from '../render/components/main-image';
import { advance, begin, type Decision, needsBrokerLook, obstacleIn, POLL_MS } from './machine';
import { observe } from './observe';
import { OldVhost } from './old-vhost';
import { hasTimedOut, isForced, isReversible, MIGRATION_CONDITION } from './record';
import { switchingKinds } from './route';

const ENDINGS: readonly (string | undefined)[] = ['MigrationCompleted', 'MigrationAborted'];

/** Settles which version this pass renders, and what it holds back. A pass begins on the version that is being left. */
export async function followRoute(run: Run): Promise<void> {
  const { pass, platform, route } = run;
  if (route.by === 'abort') await abort(run);
  const { upgrade: migration } = pass.status;
  if (!migration && !ENDINGS.includes(findCondition(pass.status, MIGRATION_CONDITION)?.reason)) {
    pass.removeCondition(MIGRATION_CONDITION);
  }

  // After a time-out the platform has served again, so the first backup is stale.
  const setsOut = migration ? hasTimedOut(migration) && isForced(migration, platform.spec) : route.from !== route.to;
  const mayGo = await awaitFreshBackup(run, setsOut);
  if (route.by === 'migrate' && (mayGo || !setsOut)) await migrate(run);
  else if (route.by === 'upgrade' && mayGo) await run.revise({ version: route.to });
  if (run.facts.version !== route.to) holdNewImages(run);
}

async function migrate(run: Run): Promise<void> {
  const { pass, route } = run;
  const old = new OldVhost(pass, route.from);
  const sight = observe(run, route, old);
  const migration = pass.status.upgrade ?? begin(route.from.name, route.to.name, sight);
  const broker = needsBrokerLook(migration, sight) ? await old.look() : undefined;
  if (broker && 'error' in broker)
    pass.event('Warning', 'BrokerUnreadable', `The old virtual host is kept: ${obstacleIn(broker)}.`);

  const decision = advance(migration, { ...sight, broker });
  await store(run, decision);

  const { next, holdsCore, reclaims } = decision;
  const version = next && isReversible(next) ? route.from : route.to;
  await run.revise({ version, held: next?.fenced?.map(({ name }) => name) });
  if (holdsCore) run.untouched.add(WORKLOADS.core);
  run.reclaims = reclaims;
  if (!next || hasTimedOut(next)) return;
  const hasMoved = next.phase !== migration.phase;
  const untilPoll = Date.parse(next.nextDrainPollAt ?? '') - sight.now;
  run.lookAgainIn(hasMoved ? 0 : untilPoll || POLL_MS);
}

/** Every effect of a decision comes after this, so a pass that is killed leaves the next one all it needs. */
async function store({ pass }: Run, { next, reason, message }: Decision): Promise<void> {
  const isNews = findCondition(pass.status, MIGRATION_CONDITION)?.reason !== reason;
  const isUnderWay = reason === next?.phase;
  pass.setStatus({ upgrade: next });
  pass.setCondition({ type: MIGRATION_CONDITION, status: isUnderWay, reason, message });
  if (isNews && next && !isUnderWay) pass.event('Warning', reason, message);
  else if (isNews) pass.event('Normal', 'MessagingMigrationPhase', `${reason}: ${message}`);
  await pass.checkpoint();
}

async function abort(run: Run): Promise<void> {
  const { pass, platform, route } = run;
  const message = `The migration was given up before the cutover, and ${route.from.name} serves again.`;
  await store(run, { next: undefined, reason: 'MigrationAborted', message });
  const switching = switchingKinds(platform.spec, route.from, allWorkloads(pass));
  if (switching.length === 0) return;
  const wait = `The workloadType of ${switching.join(', ')} changed in the edit that gave up the migration. The switch follows by itself.`;
  throw new Refusal('WorkloadKindSwitchAfterAbort', wait, { retry: true });
}

/** An image that was pinned anew together with the version would migrate the database ahead of its turn. */
function holdNewImages({ pass, rendered, untouched }: Run): void {
  for (const name of [WORKLOADS.core, WORKLOADS.auth]) {
    const wanted = rendered.workloads.find(({ metadata }) => metadata.name === name)!;
    if (liveWorkloads(pass, name).some((live) => runsOtherImage(live, wanted.spec!.template))) untouched.add(name);
  }
}

export async function reclaimOldVhost({ pass, route, reclaims }: Run): Promise<void> {
  if (!reclaims) return;
  const old = new OldVhost(pass, route.from);
  if (reclaims === 'by-force' && old.state === 'present') await old.disconnect();
  await old.deleteNextKind();
}

/** While an upgrade is pending, what serves is not what this generation asks for, so nobody must take it for done. */
export function reportPendingVersion({ pass, platform, route, facts }: Run): void {
  const backupWait = findCondition(pass.status, UPGRADE_WAITING);
  if (facts.version === route.to && !backupWait) return;
  const cause = backupWait ?? findCondition(pass.status, MIGRATION_CONDITION)!;
  pass.setCondition({ type: 'Progressing', status: true, reason: cause.reason, message: cause.message });
  const observedGeneration = platform.metadata.generation! - 1;
  const conditions = conditionsOf(pass.status).map((condition) =>
    condition.type === 'Available' && condition.status === 'True' ? { ...condition, observedGeneration } : condition,
  );
  pass.setStatus({ conditions });
}
