import { CLUSTER_ROLE, CLUSTER_ROLE_BINDING } from '../../core/builtin-types';
import { KEYCLOAK } from '../../core/foreign-types';
import type { AnyObject } from '../../core/objects';
import { defineUpstream } from '../definition';
import type { Changes } from '../patch';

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

/** Keycloak's files name no namespace and watch only their own. These changes set one, and watch all. */
const CHANGES: Changes = {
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

export const keycloak = defineUpstream({
  name: 'keycloak',
  id: 'keycloak',
  displayName: 'Keycloak Operator',
  version: '26.6.3',
  urls: (version) =>
    ['keycloaks.k8s.keycloak.org-v1.yml', 'keycloakrealmimports.k8s.keycloak.org-v1.yml', 'kubernetes.yml'].map(
      (file) => `https://raw.githubusercontent.com/keycloak/keycloak-k8s-resources/${version}/kubernetes/${file}`,
    ),
  namespace: NAMESPACE,
  apiGroups: ['k8s.keycloak.org'],
  containers: (version) => [
    {
      deployment: OPERATOR,
      name: OPERATOR,
      image: `quay.io/keycloak/keycloak-operator:${version}`,
      variables: { RELATED_IMAGE_KEYCLOAK: `quay.io/keycloak/keycloak:${version}` },
    },
  ],
  imagePatterns: { controller: /\bkeycloak(-rhel\d+)?-operator$/ },
  operands: [{ type: KEYCLOAK, imageField: 'image' }],
  watches: (namespace, home, valueOf) =>
    watchAllNamespaces.every(({ name }) => {
      const watched = (valueOf(name) || ALL_NAMESPACES).replace('JOSDK_WATCH_CURRENT', home).split(/[\s,]+/);
      return watched.includes(ALL_NAMESPACES) || watched.includes(namespace);
    }),
  changes: CHANGES,
  changedLayout: {
    since: '26.7',
    warning:
      'it may have more CRDs and controllers than the 26.6 files and patches cover; ' +
      'check its install guide, and set "urls" and "patches" to match',
  },
});
