import type { Condition } from '../../../../core/objects';
import { findCondition, isTrue, isTrueAt, type UpdateOf } from '../../../../runtime/pass/conditions';
import { hasRolledOut, rolloutOf, type Workload } from '../../shared/rollout';
import type { PlatformConditions } from '../conditions';
import type { PlatformState } from '../decision/observation';
import { type Cache, liveWorkloads } from '../live';
import { WORKLOADS } from '../names';
import type { Failure } from './failures';
import { holdsReport, UPGRADE_HELD } from './holds';
import type { Report } from './report';
import { stillServes, unmetConditions } from './required-conditions';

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

function pendingNames(component: Component): string[] {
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
): UpdateOf<PlatformConditions>[] {
  const pending = [...components.flatMap(pendingNames), ...unmet.map(({ type, reason }) => `${type} (${reason})`)];
  const ready = { reason: 'AllComponentsReady', message: 'Every component has pods that are ready.' } as const;
  const busy = { reason: 'Reconciling', message: `Waiting for ${pending.join(', ')}. See: keelson status` } as const;
  const available = pending.length === 0 || (wasAvailable && components.every(isServing) && unmet.every(stillServes));
  return [
    { type: 'Available', status: available, ...(available ? ready : busy) },
    { type: 'Progressing', status: pending.length > 0, ...(pending.length > 0 ? busy : ready) },
  ];
}

/** Sums up `status`, which holds the condition of every part, once a pass has applied all that it could. */
export function summaryReports({ live, platform, rendered }: PlatformState, status: unknown): Report[] {
  const { generation } = platform.metadata;
  const components = rendered.workloads.map(({ kind, metadata: { name } }) => ({
    name,
    live: liveWorkloads(live, name).find((workload) => workload.kind === kind),
  }));

  // While a new version is held, Available is True for an earlier generation.
  const wasAvailable =
    isTrue(status, 'Available') && ['Available', UPGRADE_HELD].some((type) => isTrueAt(status, type, generation));
  const conditions = assessComponents(components, wasAvailable, unmetConditions(status));
  const fields = { phase: conditions[0]!.status ? 'Running' : 'Progressing', observedGeneration: generation } as const;
  const recovered: Report = {
    type: 'Degraded',
    condition: { status: false, reason: 'Reconciled', message: 'Nothing is wrong.' },
  };
  return [
    holdsReport(status, generation),
    ...conditions.map(({ type, ...rest }) => ({ type, condition: { ...rest, status: rest.status === true }, fields })),
    ...(findCondition(status, 'Degraded') ? [recovered] : []),
  ];
}

/** While earlier pods serve, Available stays as it is, with the generation that it was true for. */
export function failureReports(live: Cache, status: unknown, { reason, message, holdsUpgrade }: Failure): Report[] {
  const { generation } = live.object.metadata;
  const cause = { reason, message };
  // Flux reads no condition of a resource whose observedGeneration lags.
  const fields = { phase: 'Degraded', observedGeneration: generation } as const;
  const isServed = ESSENTIAL.every((name) => isServing({ name, live: liveWorkloads(live, name)[0] }));
  const staysAvailable = isServed && unmetConditions(status).every(stillServes) && isTrue(status, 'Available');
  const unavailable: Report = { type: 'Available', condition: { ...cause, status: false } };
  return [
    holdsReport(status, generation, holdsUpgrade ? cause : undefined),
    { type: 'Degraded', condition: { ...cause, status: true }, warning: cause, fields },
    { type: 'Progressing', condition: { ...cause, status: false } },
    ...(staysAvailable ? [] : [unavailable]),
  ];
}
