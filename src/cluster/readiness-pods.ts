import type { Deployment } from 'kubernetes-types/apps/v1';
import type { ContainerStatus, Pod } from 'kubernetes-types/core/v1';
import { selectorText } from '../core/selectors';
import { POD } from '../core/builtin-types';
import type { KubeObject } from '../core/objects';
import type { KubeClient } from '../kube/client';

/** Why a workload's pods are not ready, as reported by the newest pod that gives a cause. */
export async function podProblem(client: KubeClient, workload: KubeObject): Promise<string | undefined> {
  const labelSelector = selectorText((workload as Deployment).spec!.selector);
  const pods = await client.list(POD, { namespace: workload.metadata.namespace, labelSelector });
  const created = (pod: KubeObject): number => Date.parse(pod.metadata.creationTimestamp!);
  return pods
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .sort((a, b) => created(b) - created(a))
    .flatMap((pod) => problemsOf(pod).map((problem) => `pod ${pod.metadata.name}: ${problem}`))[0];
}

function problemsOf({ status }: Pod): string[] {
  const unscheduled = status?.conditions?.find(({ type, status }) => type === 'PodScheduled' && status === 'False');
  if (unscheduled) return [withMessage(unscheduled)];
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])]
    .filter(({ ready }) => !ready)
    .map((container) => `container ${container.name} ${containerProblem(container)}`);
}

function containerProblem({ state, lastState, restartCount }: ContainerStatus): string {
  // A crashing container cycles through all three states, so its last exit is reported in each.
  const exit = state?.terminated ?? lastState?.terminated;
  const now = state?.waiting ? `is in ${withMessage(state.waiting)}` : 'is not ready';
  if (!exit) return now;
  return `${now}, after exit code ${exit.exitCode} (${withMessage(exit)}) and ${restartCount} restarts`;
}

function withMessage({ reason = 'Unknown', message }: { reason?: string; message?: string }): string {
  return message ? `${reason}: ${message.trim()}` : reason;
}
