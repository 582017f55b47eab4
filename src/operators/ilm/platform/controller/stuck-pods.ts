import type { StatefulSet } from 'kubernetes-types/apps/v1';
import type { Pod } from 'kubernetes-types/core/v1';
import { POD, STATEFUL_SET } from '../../../../core/builtin-types';
import { isOfType, type Wire } from '../../../../core/objects';
import { selectorText } from '../../../../core/selectors';
import { controllerOf } from '../../../../kube/ssa/stamp';
import { isTrue } from '../../../../runtime/pass/conditions';
import type { Workload } from '../../shared/rollout';
import type { Decision } from '../decision';
import { liveWorkloads } from '../live';
import { WORKLOADS } from '../names';
import { renderPlatform } from '../render';
import { CONFIG_CHECKSUM, SECRETS_CHECKSUM } from '../render/components/checksums';
import type { Report } from '../status/report';
import type { PlatformPass } from './status-writer';

/** The two cases in which a pod that is not ready would never get the change that fixes it. Pods are not watched. */

const RESTART_CONDITION = 'CoreRestartWaiting';
const POLL_MS = 15_000;

function podsOf(pass: PlatformPass, { metadata, spec }: Workload): Promise<Wire<Pod>[]> {
  return pass.client.list(POD, { namespace: metadata.namespace, labelSelector: selectorText(spec!.selector) });
}

/** A StatefulSet replaces no pod while one is not ready, even where the new template is what would fix that pod. */
export async function replaceStuckPods(pass: PlatformPass, { rendered }: Decision): Promise<void> {
  for (const set of rendered.workloads.flatMap(({ metadata }) => liveWorkloads(pass, metadata.name))) {
    if (!isOfType(set, STATEFUL_SET) || !mayBeStuck(set)) continue;
    const pod = stuckPodOf(set, await podsOf(pass, set));
    if (!pod) continue;
    const { uid, resourceVersion, name } = pod.metadata;
    if (!(await pass.client.delete(POD, pod, { preconditions: { uid, resourceVersion } }))) continue;
    pass.event('Normal', 'PodReplaced', `Pod ${name} was outdated and not ready, which held up its StatefulSet.`);
  }
}

function mayBeStuck({ metadata, status }: Wire<StatefulSet>): boolean {
  const { observedGeneration, replicas = 0, updatedReplicas = 0, readyReplicas = 0 } = status ?? {};
  const isCurrent = observedGeneration === metadata.generation && !metadata.deletionTimestamp;
  return isCurrent && updatedReplicas < replicas && readyReplicas < replicas;
}

/**
 * The first pod that is not ready, if it is outdated. None while a pod is stopping or one of the new template is not
 * ready, so that a broken template spreads no further than Kubernetes would spread it.
 */
export function stuckPodOf(set: Wire<StatefulSet>, pods: readonly Wire<Pod>[]): Wire<Pod> | undefined {
  const own = pods.filter((pod) => controllerOf(pod)?.uid === set.metadata.uid);
  const unready = own.filter(({ status }) => !isTrue(status, 'Ready'));
  const isUpdated = ({ metadata }: Wire<Pod>): boolean =>
    metadata.labels?.['controller-revision-hash'] === set.status?.updateRevision;
  if (own.some(({ metadata }) => metadata.deletionTimestamp) || unready.some(isUpdated)) return undefined;
  const ordinal = ({ metadata }: Wire<Pod>): number => Number(metadata.name.split('-').at(-1));
  return unready.sort((a, b) => ordinal(a) - ordinal(b))[0];
}

/** A core with no ready pod is not restarted for a changed Secret or ConfigMap. That ends once it cannot be migrating. */
export async function checkCoreRestart(
  pass: PlatformPass,
  decision: Decision,
): Promise<{ report: Report; mayRestartCore?: true }> {
  const report: Report = { type: RESTART_CONDITION };
  const [core] = liveWorkloads(pass, WORKLOADS.core);
  if (!core || core.status?.readyReplicas || !hasNewInputs(decision, core)) return { report };
  const pods = await podsOf(pass, core);
  if (pods.length > 0 ? !pods.some(mayBeMigrating) : core.spec?.replicas === 0) return { report, mayRestartCore: true };
  const message =
    'Core may be migrating its schema. It restarts for a changed Secret or ConfigMap once it has started.';
  return { report: { ...report, condition: { status: true, reason: 'CoreStarting', message }, requeueMs: POLL_MS } };
}

function hasNewInputs({ platform, facts }: Decision, core: Workload): boolean {
  const { workloads } = renderPlatform(platform, { ...facts, mayRestartCore: true });
  const [running, wanted] = [core, workloads.find(({ metadata }) => metadata.name === WORKLOADS.core)].map(
    (workload) => workload?.spec?.template.metadata?.annotations,
  );
  return [CONFIG_CHECKSUM, SECRETS_CHECKSUM].some((key) => running?.[key] !== wanted?.[key]);
}

/** Core's startup probe passes only after its migrations, and a core that waits after a crash runs none. */
export function mayBeMigrating({ status }: Pod): boolean {
  const core = status?.containerStatuses?.find(({ name }) => name === WORKLOADS.core);
  return !core?.started && core?.state?.waiting?.reason !== 'CrashLoopBackOff';
}
