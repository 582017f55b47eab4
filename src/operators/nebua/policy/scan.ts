import type { PodTemplateSpec } from 'kubernetes-types/core/v1';
import { CRON_JOB, POD, REPLICA_SET } from '../../../core/builtin-types';
import { compareText } from '../../../core/json';
import { isOfType, type KubeObject } from '../../../core/objects';
import { controllerOf } from '../../../kube/ssa/stamp';
import { isActive } from '../healing/pods';
import { builtInPodRule } from './built-in';
import type { NebuaPolicy, Violation } from './schema';

function podTemplateOf(object: KubeObject): PodTemplateSpec {
  if (isOfType(object, POD)) return object;
  if (isOfType(object, CRON_JOB)) return object.spec!.jobTemplate.spec!.template;
  return (object as { spec?: { template?: PodTemplateSpec } }).spec?.template ?? {};
}

/** Finds violations of built-in rules in pods and pod controllers. Each is reported once, on the object to fix. */
export function scan({ spec }: NebuaPolicy, objects: readonly KubeObject[], systemNamespaces: RegExp): Violation[] {
  const covered = objects.filter(
    ({ metadata: { namespace = '' } }) =>
      !systemNamespaces.test(namespace) &&
      !spec.excludedNamespaces?.includes(namespace) &&
      (spec.namespaces?.includes(namespace) ?? true),
  );
  const violations = spec.rules.flatMap((rule) => {
    const podRule = builtInPodRule(rule);
    const violators = podRule ? covered.filter((object) => !podRule.allows(podTemplateOf(object))) : [];
    const uids = new Set(violators.map(({ metadata }) => metadata.uid));
    return violators
      .filter((object) => !isHistory(object) && !uids.has(controllerOf(object)?.uid ?? ''))
      .map(({ kind, metadata }) => ({ kind, namespace: metadata.namespace!, name: metadata.name, rule: rule.name }));
  });
  return violations.sort(
    (a, b) => compareText(a.namespace, b.namespace) || compareText(a.kind, b.kind) || compareText(a.name, b.name),
  );
}

function isHistory(object: KubeObject): boolean {
  if (isOfType(object, POD)) return !isActive(object);
  return isOfType(object, REPLICA_SET) && object.spec?.replicas === 0 && controllerOf(object) !== undefined;
}
