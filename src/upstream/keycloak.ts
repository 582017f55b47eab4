import { CLUSTER_ROLE, CLUSTER_ROLE_BINDING } from '../core/builtin-types';
import type { AnyObject } from '../core/objects';
import type { Changes } from './patch';

const NAMESPACE = 'keycloak';
const OPERATOR = 'keycloak-operator';
const ALL_NAMESPACES = 'JOSDK_ALL_NAMESPACES';
const WIDENED_ROLE = 'keycloak-operator-allns-role';
const NAMESPACED_KINDS = ['ServiceAccount', 'Role', 'RoleBinding', 'Service', 'Deployment'];

function binding(name: string, role: string): AnyObject {
  return {
    apiVersion: CLUSTER_ROLE_BINDING.apiVersion,
    kind: CLUSTER_ROLE_BINDING.kind,
    metadata: { name },
    roleRef: { apiGroup: CLUSTER_ROLE.group, kind: CLUSTER_ROLE.kind, name: role },
    subjects: [{ kind: 'ServiceAccount', name: OPERATOR, namespace: NAMESPACE }],
  };
}

const watchAllNamespaces = ['KEYCLOAKREALMIMPORTCONTROLLER', 'KEYCLOAKCONTROLLER'].map((controller) => ({
  name: `QUARKUS_OPERATOR_SDK_CONTROLLERS_${controller}_NAMESPACES`,
  value: ALL_NAMESPACES,
}));

/** Whether a Keycloak Operator that runs in `home`, with the given variables, serves a namespace. */
export function keycloakWatches(
  namespace: string,
  home: string,
  valueOf: (name: string) => string | undefined,
): boolean {
  return watchAllNamespaces.every(({ name }) => {
    const watched = (valueOf(name) || ALL_NAMESPACES).replace('JOSDK_WATCH_CURRENT', home).split(/[\s,]+/);
    return watched.includes(ALL_NAMESPACES) || watched.includes(namespace);
  });
}

/** Keycloak's files name no namespace and watch only their own. This places the operator and widens it to all. */
export const KEYCLOAK_CHANGES: Changes = {
  additions: [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } },
    { apiVersion: CLUSTER_ROLE.apiVersion, kind: CLUSTER_ROLE.kind, metadata: { name: WIDENED_ROLE }, rules: [] },
    binding('keycloak-operator-allns-controller', 'keycloakcontroller-cluster-role'),
    binding('keycloak-operator-allns-realmimport', 'keycloakrealmimportcontroller-cluster-role'),
    binding(WIDENED_ROLE, WIDENED_ROLE),
  ],
  patches: [
    ...NAMESPACED_KINDS.map((kind) => ({
      target: { kind },
      json: [{ op: 'add' as const, path: '/metadata/namespace', value: NAMESPACE }],
    })),
    {
      target: { kind: 'RoleBinding' },
      json: [{ op: 'add', path: '/subjects/0/namespace', value: NAMESPACE }],
    },
    {
      target: { kind: 'Deployment', name: OPERATOR },
      merge: { spec: { template: { spec: { containers: [{ name: OPERATOR, env: watchAllNamespaces }] } } } },
    },
  ],
  // Copied rather than written out, so that the rules follow a version bump.
  copies: [
    {
      field: 'rules',
      from: { kind: 'Role', name: 'keycloak-operator-role' },
      to: { kind: 'ClusterRole', name: WIDENED_ROLE },
    },
  ],
};
