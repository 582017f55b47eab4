import type {
  MatchCondition,
  NamedRuleWithOperations,
  Validation,
  Variable,
} from 'kubernetes-types/admissionregistration/v1';
import type { KubeObject, ObjectOf } from '../../../core/objects';
import { builtInPodRule, gitOpsOnly, literal } from './built-in';
import { type ADMISSION_BINDING, type ADMISSION_POLICY, POD_CARRIERS, POLICY } from './declaration';
import type { NebuaPolicy, PolicyRule } from './schema';

export interface PolicyFacts {
  readonly operatorNamespace: string;
  readonly operatorAccount: string;
  /** A pattern for the namespaces that no policy touches. */
  readonly systemNamespaces: string;
}

/** The published type lacks these two fields. */
type ResourceRule = NamedRuleWithOperations & { resources: string[]; scope: string };

/** One rule, as admission needs it. Resources are written as kubectl writes them: `deployments.apps`. */
interface AdmissionRule {
  readonly cel: string;
  readonly message: string;
  readonly resources: readonly string[] | 'all';
}

const CARRIERS = POD_CARRIERS.map(({ plural, group }) => (group ? `${plural}.${group}` : plural));
const ACTIONS = { audit: ['Warn', 'Audit'], enforce: ['Deny', 'Audit'] };

const podOf = (object: string): string =>
  `request.resource.resource == "pods" ? ${object} : request.resource.resource == "cronjobs" ? ` +
  `${object}.spec.jobTemplate.spec.template : ${object}.spec.template`;
const labelsOf = (pod: string): string =>
  `has(${pod}.metadata) && has(${pod}.metadata.labels) ? ${pod}.metadata.labels : {}`;
const containersIn = (list: string): string => `(has(variables.podSpec.${list}) ? variables.podSpec.${list} : [])`;

/** The API server evaluates each variable only when an expression uses it. */
const VARIABLES: Variable[] = Object.entries({
  resource: 'request.resource.resource + (request.resource.group == "" ? "" : "." + request.resource.group)',
  pod: podOf('dyn(object)'),
  podSpec: 'variables.pod.spec',
  podLabels: labelsOf('variables.pod'),
  lastingContainers: `${containersIn('initContainers')} + variables.podSpec.containers`,
  containers: `variables.lastingContainers + ${containersIn('ephemeralContainers')}`,
  oldPod: podOf('dyn(oldObject)'),
  podUnchanged:
    'oldObject != null && variables.podSpec == variables.oldPod.spec && ' +
    `variables.podLabels == (${labelsOf('variables.oldPod')})`,
}).map(([name, expression]) => ({ name, expression }));

export function renderPolicy({ metadata: { name }, spec }: NebuaPolicy, facts: PolicyFacts): KubeObject[] {
  const metadata = { name: `nebua-${name}` };
  const admissionRules = spec.rules.map(admissionRuleOf);
  const policy: ObjectOf<typeof ADMISSION_POLICY> = {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingAdmissionPolicy',
    metadata,
    spec: {
      failurePolicy: 'Fail',
      matchConstraints: {
        resourceRules: resourceRules(admissionRules),
        // Policies are exempt, so that a bad one can always be changed or deleted.
        excludeResourceRules: [resourceRule(POLICY.group, [POLICY.plural], ['*'])],
      },
      matchConditions: exemptions(spec, facts),
      variables: VARIABLES,
      validations: admissionRules.map(validationOf),
    },
  };
  const binding: ObjectOf<typeof ADMISSION_BINDING> = {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingAdmissionPolicyBinding',
    metadata,
    spec: { policyName: metadata.name, validationActions: ACTIONS[spec.mode] },
  };
  return [policy, binding];
}

function admissionRuleOf(rule: PolicyRule): AdmissionRule {
  // The API server refuses a message of several lines.
  const say = (fallback = ''): string => `${rule.name}: ${rule.message ?? fallback}`.replace(/\s+/g, ' ').trim();
  if (rule.expression) {
    // `object.spec` has another shape in each pod controller.
    const resources = rule.resources ?? (/\bobject\.\??spec\b/.test(rule.expression) ? ['pods'] : CARRIERS);
    // The expression gets its own lines, so that a trailing comment cannot swallow the parenthesis.
    return { cel: `(\n${rule.expression.trim()}\n)`, message: say(), resources };
  }
  const podRule = builtInPodRule(rule);
  // An existing violator can still be scaled or annotated.
  if (podRule)
    return { cel: `variables.podUnchanged || ${podRule.cel}`, message: say(podRule.message), resources: CARRIERS };
  const { cel, message } = gitOpsOnly(rule);
  return { cel, message: say(message), resources: 'all' };
}

function validationOf({ cel, message, resources }: AdmissionRule): Validation {
  const guard = resources === 'all' ? '' : `object == null || !(variables.resource in ${literal(resources)}) || `;
  return { expression: guard + cel, message };
}

function resourceRules(admissionRules: readonly AdmissionRule[]): ResourceRule[] {
  const named = new Set(admissionRules.flatMap(({ resources }) => (resources === 'all' ? [] : resources)));
  const rules = [...named].map((resource) => {
    const [plural, ...group] = resource.split('.') as [string, ...string[]];
    const resources = resource === 'pods' ? [plural, 'pods/ephemeralcontainers'] : [plural];
    return resourceRule(group.join('.'), resources, ['CREATE', 'UPDATE']);
  });
  const judgesAll = admissionRules.some(({ resources }) => resources === 'all');
  return judgesAll ? [...rules, resourceRule('*', ['*'], ['UPDATE', 'DELETE'])] : rules;
}

function resourceRule(group: string, resources: string[], operations: string[]): ResourceRule {
  return { apiGroups: [group], apiVersions: ['*'], resources, operations, scope: '*' };
}

/**
 * A request that fails any of these conditions is exempt. They do not depend on the rules, so no rule can override
 * them.
 */
function exemptions({ namespaces, excludedNamespaces }: NebuaPolicy['spec'], facts: PolicyFacts): MatchCondition[] {
  const namespace = '(has(request.namespace) ? request.namespace : "")';
  const operator = `system:serviceaccount:${facts.operatorNamespace}:${facts.operatorAccount}`;
  const finalizers = (object: string): string =>
    `(has(${object}.metadata.finalizers) ? size(${object}.metadata.finalizers) : 0)`;
  return Object.entries({
    'not-the-operator': `request.userInfo.username != ${literal(operator)}`,
    'not-a-system-namespace': `!${namespace}.matches(${literal(facts.systemNamespaces)})`,
    'not-upkeep-by-kubernetes':
      'request.operation == "CREATE" || !request.userInfo.username.matches(' +
      '"^system:(serviceaccount:kube-system:|node:|kube-controller-manager$|kube-scheduler$|apiserver$)")',
    'not-a-finalizer-removal':
      'request.operation != "UPDATE" || !has(oldObject.metadata.deletionTimestamp) || ' +
      `${finalizers('object')} >= ${finalizers('oldObject')}`,
    'in-a-chosen-namespace': namespaces && `${namespace} in ${literal(namespaces)}`,
    'not-an-excluded-namespace': excludedNamespaces && `!(${namespace} in ${literal(excludedNamespaces)})`,
  }).flatMap(([name, expression]) => (expression ? [{ name, expression }] : []));
}
