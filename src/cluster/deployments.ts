import type { Container } from 'kubernetes-types/core/v1';
import { namesOf } from '../definition/install/plan';
import { DEPLOYMENT } from '../core/builtin-types';
import type { KubeObject, ObjectOf } from '../core/objects';
import { CHART_MARK } from '../definition/chart';
import type { Operator } from '../definition/operator';
import type { KubeClient } from '../kube/client';
import { withoutRepeats } from './lookup';

export type LiveDeployment = ObjectOf<typeof DEPLOYMENT>;

const NAME_LABEL = 'app.kubernetes.io/name';

/** An operator's Deployments, by whichever channel they came. */
export async function findDeployments(
  client: KubeClient,
  operator: Operator,
  namespace?: string,
): Promise<LiveDeployment[]> {
  const { selector } = namesOf(operator);
  const labels = NAME_LABEL in selector ? [[NAME_LABEL, selector[NAME_LABEL]]] : Object.entries(selector);
  const selectors = [labels.map((pair) => pair.join('=')).join(','), `${CHART_MARK}=${operator.name}`];
  const lists = await Promise.all(
    selectors.map((labelSelector) => client.list(DEPLOYMENT, { namespace, labelSelector })),
  );
  return withoutRepeats(lists.flat());
}

export function mainContainer(deployment: LiveDeployment): Container {
  return deployment.spec!.template.spec!.containers[0]!;
}

export function variableOf(deployment: LiveDeployment, variable: string): string | undefined {
  const { value, valueFrom } = mainContainer(deployment).env?.find(({ name }) => name === variable) ?? {};
  // OLM gives an operator its namespaces in an annotation of the pod.
  const [, annotation] = /^metadata\.annotations\['(.+)'\]$/.exec(valueFrom?.fieldRef?.fieldPath ?? '') ?? [];
  return annotation ? deployment.spec!.template.metadata?.annotations?.[annotation] : value;
}

/** Empty where it watches all. */
export function watchedBy(deployment: LiveDeployment): string[] {
  return (variableOf(deployment, 'WATCH_NAMESPACE') ?? '').split(/[\s,]+/).filter(Boolean);
}

export function watches(deployment: LiveDeployment, { metadata: { namespace } }: KubeObject): boolean {
  const watched = watchedBy(deployment);
  return watched.length === 0 || !namespace || watched.includes(namespace);
}
