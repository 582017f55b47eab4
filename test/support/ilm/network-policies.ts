import type { KubeObject } from '../../../src/core/objects';

export interface Endpoint {
  namespace: string;
  labels: Record<string, string>;
}

function matches({ matchLabels = {}, matchExpressions = [] }: any, labels: Record<string, string>): boolean {
  const holds = ({ key, operator, values }: any) =>
    operator.endsWith('In')
      ? values.includes(labels[key]) === (operator === 'In')
      : key in labels === (operator === 'Exists');
  return Object.entries(matchLabels).every(([key, value]) => labels[key] === value) && matchExpressions.every(holds);
}

/** Whether the NetworkPolicies among these objects let one pod open a TCP connection to another, by their ingress rules. */
export function admits(objects: readonly KubeObject[], from: Endpoint, to: Endpoint, port: number): boolean {
  const policies = objects
    .filter(({ kind, metadata }) => kind === 'NetworkPolicy' && metadata.namespace === to.namespace)
    .map(({ spec }: any) => spec)
    .filter(({ policyTypes, podSelector }) => policyTypes.includes('Ingress') && matches(podSelector, to.labels));
  const isPeer = ({ namespaceSelector, podSelector = {} }: any) =>
    (namespaceSelector
      ? matches(namespaceSelector, { 'kubernetes.io/metadata.name': from.namespace })
      : from.namespace === to.namespace) && matches(podSelector, from.labels);
  // An empty list of peers or ports allows them all.
  const allows = (rule: any) =>
    (!rule.from?.length || rule.from.some(isPeer)) &&
    (!rule.ports?.length || rule.ports.some((each: any) => each.protocol === 'TCP' && each.port === port));
  return policies.length === 0 || policies.flatMap(({ ingress = [] }) => ingress).some(allows);
}
