import type { Condition } from '../../../../core/objects';
import { type ConditionUpdate, findCondition, isTrue, isTrueAt } from '../../../../runtime/pass/conditions';
import { type Outcome, retry, stalled } from '../../../../runtime/pass/outcome';
import { hasRolledOut, rolloutOf, type Workload } from '../../shared/rollout';
import { liveWorkloads } from '../live';
import { WORKLOADS } from '../names';
import { stillServes, unmetConditions } from './awaited';
import type { Failure } from './faults';
import { reportHolds, UPGRADE_HELD } from './holds';
import type { PlatformPass, Run } from './run';

/** Without any one of these, no request is answered. */
const ESSENTIAL: readonly string[] = [WORKLOADS.gateway, WORKLOADS.core, WORKLOADS.auth];

export interface Component {
  readonly name: string;
  readonly live: Workload | undefined;
}

function isServing({ name, live }: Component): boolean {
  if (!live || live.metadata.deletionTimestamp) return false;
  return live.spec?.replicas === 0 ? !ESSENTIAL.includes(name) : Boolean(live.status?.availableReplicas);
}

function awaited(component: Component): string[] {
  const { name, live } = component;
  // No counts, or each pod that starts would cost a write.
  if (live && rolloutOf(live).failure) return [`${name} (its pods are refused)`];
  if (findCondition(live?.status, 'Progressing')?.reason === 'ProgressDeadlineExceeded' && !hasRolledOut(live!))
    return [`${name} (its rollout is overdue)`];
  if (!live || !hasRolledOut(live)) return [name];
  return isServing(component) ? [] : [`${name} (scaled to zero)`];
}

/**
 * A generation becomes Available when every component has rolled out and no condition is `unmet`. It stays so through
 * later rollouts and scaling, for as long as each component and part still serves.
 */
export function assessComponents(
  components: readonly Component[],
  wasAvailable: boolean,
  unmet: readonly Pick<Condition, 'type' | 'reason'>[] = [],
): ConditionUpdate[] {
  const pending = [...components.flatMap(awaited), ...unmet.map(({ type, reason }) => `${type} (${reason})`)];
  const ready = { reason: 'AllComponentsReady', message: 'Every component has pods that are ready.' };
  const busy = { reason: 'Reconciling', message: `Waiting for ${pending.join(', ')}. See: keelson status` };
  const available = pending.length === 0 || (wasAvailable && components.every(isServing) && unmet.every(stillServes));
  return [
    { type: 'Available', status: available, ...(available ? ready : busy) },
    { type: 'Progressing', status: pending.length > 0, ...(pending.length > 0 ? busy : ready) },
  ];
}

export function reportAvailability({ pass, platform, rendered }: Run): void {
  const { generation } = platform.metadata;
  const components = rendered.workloads.map(({ kind, metadata: { name } }) => ({
    name,
    live: liveWorkloads(pass, name).find((live) => live.kind === kind),
  }));

  // While a new version is held, Available is True for an earlier generation.
  const wasAvailable =
    isTrue(pass.status, 'Available') &&
    ['Available', UPGRADE_HELD].some((type) => isTrueAt(pass.status, type, generation));
  const conditions = assessComponents(components, wasAvailable, unmetConditions(pass.status));
  reportHolds(pass);
  pass.setCondition(...conditions);
  pass.setStatus({ phase: conditions[0]!.status ? 'Running' : 'Progressing', observedGeneration: generation });
  if (findCondition(pass.status, 'Degraded')) {
    pass.setCondition({ type: 'Degraded', status: false, reason: 'Reconciled', message: 'Nothing is wrong.' });
  }
}

/** While earlier pods serve, Available stays as it is, with the generation that it was true for. */
export function reportFailure(pass: PlatformPass, { reason, message, retry: again, holdsUpgrade }: Failure): Outcome {
  // Flux reads no condition of a resource whose observedGeneration lags.
  pass.setStatus({ phase: 'Degraded', observedGeneration: pass.object.metadata.generation });
  reportHolds(pass, holdsUpgrade ? { reason, message } : undefined);
  pass.setCondition(
    { type: 'Degraded', status: true, reason, message },
    { type: 'Progressing', status: false, reason, message },
  );
  const serving = ESSENTIAL.every((name) => isServing({ name, live: liveWorkloads(pass, name)[0] }));
  if (!serving || !unmetConditions(pass.status).every(stillServes) || !isTrue(pass.status, 'Available')) {
    pass.setCondition({ type: 'Available', status: false, reason, message });
  }
  pass.event('Warning', reason, message);
  return again ? retry(message) : stalled(message);
}
