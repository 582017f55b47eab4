import { k8s, ServiceAccount } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import type { Verb } from '../../core/operator/access';
import { LEASE, ROLE } from '../../core/builtin-types';
import { permissionsOf, READ, type Rule, toRules } from '../../definition/install/permissions';
import { type InstallPlan, metadataOf } from '../../definition/install/plan';

const USER_ROLES: Record<string, readonly Verb[]> = {
  viewer: READ,
  editor: [...READ, 'create', 'update', 'patch', 'delete'],
};

export function addServiceAccount(scope: Construct, plan: InstallPlan): void {
  new ServiceAccount(scope, 'account', {
    metadata: { ...metadataOf(plan, plan.names.serviceAccount), annotations: plan.accountAnnotations },
  });
}

/** What the controllers declared, and nothing else. */
export function addControllerRoles(scope: Construct, plan: InstallPlan): void {
  const { watchNamespace, names } = plan;
  const needed = permissionsOf(plan.operator, watchNamespace !== undefined);
  grant(scope, plan, 'manager', needed.cluster);
  grant(scope, plan, 'watch', needed.watched, watchNamespace);
  grant(scope, plan, 'local', needed.operator, names.namespace);
  grant(scope, plan, `${names.namespace}-events`, needed.default, 'default');
}

export function addLeaderElectionRole(scope: Construct, plan: InstallPlan): void {
  const leases = { apiGroups: [LEASE.group], resources: [LEASE.plural] };
  const rules = [
    // RBAC cannot limit `create` to a name.
    { ...leases, verbs: ['create'] },
    { ...leases, resourceNames: [plan.operator.lease], verbs: ['get', 'update'] },
  ];
  grant(scope, plan, 'leader-election', rules, plan.names.namespace);
}

/** Lets the operator check who scrapes it, and offers the role that a scraper must have. */
export function addMetricsRoles(scope: Construct, plan: InstallPlan): void {
  grant(scope, plan, 'metrics-auth', [
    { apiGroups: ['authentication.k8s.io'], resources: ['tokenreviews'], verbs: ['create'] },
    { apiGroups: ['authorization.k8s.io'], resources: ['subjectaccessreviews'], verbs: ['create'] },
  ]);
  new k8s.KubeClusterRole(scope, 'metrics-reader', {
    metadata: roleMetadata(plan, 'metrics-reader'),
    rules: [{ nonResourceUrLs: ['/metrics'], verbs: ['get'] }],
  });
}

/** A viewer and an editor role for each kind, for administrators to bind. They are aggregated into nothing. */
export function addUserRoles(scope: Construct, plan: InstallPlan): void {
  const { watchNamespace, operator } = plan;
  for (const { type } of operator.kinds.filter((kind) => kind.type.namespaced || !watchNamespace)) {
    for (const [role, verbs] of Object.entries(USER_ROLES)) {
      const rules = toRules([
        { type, verbs },
        { type, subresource: 'status', verbs: ['get'] },
      ]);
      addRole(scope, plan, `${type.kind.toLowerCase()}-${role}`, rules, watchNamespace);
    }
  }
}

/** Gives the operator's account some rules: in one namespace or, without one, in the whole cluster. */
function grant(scope: Construct, plan: InstallPlan, purpose: string, rules: Rule[], namespace?: string): void {
  if (rules.length === 0) return;
  const role = addRole(scope, plan, purpose, rules, namespace);
  const Binding = namespace ? k8s.KubeRoleBinding : k8s.KubeClusterRoleBinding;
  new Binding(scope, `${purpose}-binding`, {
    metadata: roleMetadata(plan, `${purpose}-rolebinding`, namespace),
    roleRef: { apiGroup: ROLE.group, kind: role.kind, name: role.name },
    subjects: [{ kind: 'ServiceAccount', name: plan.names.serviceAccount, namespace: plan.names.namespace }],
  });
}

function addRole(
  scope: Construct,
  plan: InstallPlan,
  purpose: string,
  rules: Rule[],
  namespace?: string,
): k8s.KubeRole {
  const Role = namespace ? k8s.KubeRole : k8s.KubeClusterRole;
  return new Role(scope, `${purpose}-role`, { metadata: roleMetadata(plan, `${purpose}-role`, namespace), rules });
}

function roleMetadata(
  { names, labels, watchNamespace }: InstallPlan,
  suffix: string,
  namespace?: string,
): k8s.ObjectMeta {
  // Namespaced installs can coexist, so their cluster-scoped objects need distinct names.
  const prefix = watchNamespace && !namespace ? `${names.prefix}-${names.namespace}` : names.prefix;
  return { name: `${prefix}-${suffix}`, namespace, labels };
}
