import { groupOf, type KubeObject } from '../core/objects';
import { certManager } from './builtin/cert-manager';
import { cloudNativePg } from './builtin/cloudnative-pg';
import { keycloak } from './builtin/keycloak';
import { rabbitMq } from './builtin/rabbitmq';
import { rabbitMqTopology } from './builtin/rabbitmq-topology';
import type { DataKind, UpstreamDefinition } from './definition';

/** The upstream operators that Keelson ships, in the order of installation. */
export const UPSTREAM_OPERATORS = [certManager, cloudNativePg, rabbitMq, rabbitMqTopology, keycloak] as const;

export type UpstreamName = (typeof UPSTREAM_OPERATORS)[number]['name'];

export const UPSTREAM_NAMES: readonly UpstreamName[] = UPSTREAM_OPERATORS.map(({ name }) => name);

export const CATALOG = Object.fromEntries(UPSTREAM_OPERATORS.map((operator) => [operator.name, operator])) as Readonly<
  Record<UpstreamName, UpstreamDefinition<UpstreamName>>
>;

export const UPSTREAM_DATA_KINDS: readonly DataKind[] = UPSTREAM_OPERATORS.flatMap(({ dataKinds = [] }) => dataKinds);

/** The upstream operator that serves a kind. One that names the kind outranks one that names its API group. */
export function upstreamServing({
  apiVersion,
  kind,
}: Pick<KubeObject, 'apiVersion' | 'kind'>): UpstreamDefinition<UpstreamName> | undefined {
  const group = groupOf(apiVersion);
  const naming = (entry: string) => UPSTREAM_OPERATORS.find(({ apiGroups }) => apiGroups.includes(entry));
  return naming(`${group}/${kind}`) ?? naming(group);
}
