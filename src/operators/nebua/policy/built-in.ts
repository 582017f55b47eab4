import type { Container, PodTemplateSpec } from 'kubernetes-types/core/v1';
import { GITOPS_MARKS } from '../shared/gitops';

/** The fields of a policy's rule that the built-in rules read. */
interface RuleSettings {
  readonly name: string;
  readonly expression?: string;
  readonly labels?: readonly string[];
  readonly registries?: readonly string[];
  readonly identities?: readonly string[];
}

/** One rule in two forms: CEL for admission, and a function for the scan. A cluster test checks that they agree. */
export interface PodRule {
  readonly message: string;
  readonly cel: string;
  allows(pod: PodTemplateSpec): boolean;
}

/** JSON strings and lists are valid CEL literals, so users' text cannot become code. */
export const literal: (value: string | readonly string[]) => string = JSON.stringify;

// These patterns mean the same in CEL and in JavaScript.
const HAS_TAG = ':[^/]+$';
const NAMES_REGISTRY = '^([^/]*[.:][^/]*|localhost)/';

function lastingContainers({ spec }: PodTemplateSpec): Container[] {
  return [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
}

function everyContainer(cel: string, allows: (container: Container) => boolean): Omit<PodRule, 'message'> {
  return {
    cel: `variables.containers.all(c, ${cel})`,
    allows: (pod) => [...lastingContainers(pod), ...(pod.spec?.ephemeralContainers ?? [])].every(allows),
  };
}

/** A template may omit the image for a webhook or trigger to fill in. Its pods are checked when they are created. */
function everyImage(cel: string, allows: (image: string) => boolean): Omit<PodRule, 'message'> {
  return everyContainer(`!has(c.image) || ${cel}`, ({ image }) => !image || allows(image));
}

function fullImageName(image: string): string {
  if (new RegExp(NAMES_REGISTRY).test(image)) return image;
  return `docker.io/${image.includes('/') ? '' : 'library/'}${image}`;
}

const POD_RULES: Readonly<Record<string, (rule: RuleSettings) => PodRule>> = {
  disallowLatestTag: () => ({
    message: 'every image needs a digest, or a tag other than latest',
    ...everyImage(
      `(c.image.matches(${literal(HAS_TAG)}) && !c.image.endsWith(":latest"))`,
      (image) => new RegExp(HAS_TAG).test(image) && !image.endsWith(':latest'),
    ),
  }),

  disallowPrivileged: () => ({
    message: 'no container may be privileged',
    ...everyContainer(
      '!(has(c.securityContext) && has(c.securityContext.privileged) && c.securityContext.privileged)',
      ({ securityContext }) => !securityContext?.privileged,
    ),
  }),

  // A limit counts, since Kubernetes makes it the request. Ephemeral containers cannot have either.
  requireRequests: () => ({
    message: 'every container must request cpu and memory',
    cel:
      'variables.lastingContainers.all(c, has(c.resources) && ["cpu", "memory"].all(r, ' +
      '(has(c.resources.requests) && r in c.resources.requests) || (has(c.resources.limits) && r in c.resources.limits)))',
    allows: (pod) =>
      lastingContainers(pod).every(({ resources }) =>
        ['cpu', 'memory'].every((name) => resources?.requests?.[name] ?? resources?.limits?.[name]),
      ),
  }),

  requireLabels: ({ labels = ['app.kubernetes.io/name'] }) => ({
    message: `every pod needs the labels ${labels.join(', ')}`,
    cel: `${literal(labels)}.all(key, key in variables.podLabels)`,
    allows: ({ metadata }) => labels.every((key) => Object.hasOwn(metadata?.labels ?? {}, key)),
  }),

  allowedRegistries: ({ registries = [] }) => {
    // The slash keeps ghcr.io/acme from allowing ghcr.io/acme-other.
    const prefixes = registries.map((registry) => registry.replace(/\/?$/, '/'));
    const fullName =
      `(c.image.matches(${literal(NAMES_REGISTRY)}) ? "" : ` +
      'c.image.contains("/") ? "docker.io/" : "docker.io/library/") + c.image';
    return {
      message: `every image must come from ${registries.join(', ')}`,
      ...everyImage(`${literal(prefixes)}.exists(prefix, (${fullName}).startsWith(prefix))`, (image) =>
        prefixes.some((prefix) => fullImageName(image).startsWith(prefix)),
      ),
    };
  },
};

export const BUILT_IN_RULES: readonly string[] = [...Object.keys(POD_RULES), 'gitOpsOnly'];

export function builtInPodRule(rule: RuleSettings): PodRule | undefined {
  return rule.expression ? undefined : POD_RULES[rule.name]?.(rule);
}

const GITOPS_GROUPS = ['system:serviceaccounts:flux-system', 'system:serviceaccounts:argocd'];

/** This rule checks the requesting user rather than the object, so the scan cannot evaluate it. */
export function gitOpsOnly({ identities = GITOPS_GROUPS }: RuleSettings): Omit<PodRule, 'allows'> {
  const marked = GITOPS_MARKS.map(
    ({ place, key }) => `(has(oldObject.metadata.${place}) && ${literal(key)} in oldObject.metadata.${place})`,
  );
  const isNamed = `${literal(identities)}.exists(id, id == request.userInfo.username || id in request.userInfo.groups)`;
  return {
    message: 'this object is managed by GitOps; change it in Git',
    cel: `oldObject == null || !(${marked.join(' || ')}) || ${isNamed}`,
  };
}

/** How many violations of these rules a policy's status lists. */
export const MAX_LISTED_VIOLATIONS = 100;
