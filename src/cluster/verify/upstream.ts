import { CRD, DEPLOYMENT } from '../../core/builtin-types';
import type { ReadyWhen } from '../../core/health';
import { displayName, type ResourceType } from '../../core/objects';
import type { KubeClient } from '../../kube/client';
import type { ObjectKey } from '../../kube/paths';
import type { WebhookProbe } from '../../upstream/definition';
import type { UpstreamRelease } from '../../upstream/select';
import { holderOf } from '../install/holder';
import { defaultNamespace } from '../lookup';
import type { WaitTarget, Check } from '../readiness';
import { kindsOfUpstream, type UpstreamTraces } from '../upstream-survey';

type TargetMember = WaitTarget['members'][number];

function member({ apiVersion, kind }: ResourceType, metadata: ObjectKey, readyWhen: ReadyWhen): TargetMember {
  return { object: { apiVersion, kind, metadata }, readyWhen };
}

export function awaitedCrd({ plural, group }: ResourceType): TargetMember {
  return member(CRD, { name: `${plural}.${group}` }, { type: 'established' });
}

export function awaitedDeployment({ name, namespace }: ObjectKey): TargetMember {
  return member(DEPLOYMENT, { name, namespace }, { type: 'rollout' });
}

/** What shows that an upstream operator works, whoever installed it. It needs no download. */
export function upstreamWaitTarget(client: KubeClient, release: UpstreamRelease, traces: UpstreamTraces): WaitTarget {
  const { id: name, namespace, probe } = release;
  const crds = kindsOfUpstream(release.name).map(awaitedCrd);
  const findings = controllerFindings(release, traces);
  const isInOurPlace = traces.deployments.some(
    ({ metadata }) => metadata.namespace === namespace && release.deployments.includes(metadata.name),
  );
  if (isInOurPlace || [...traces.deployments, ...traces.webhooks, ...traces.crds.filter(holderOf)].length === 0) {
    const deployments = release.deployments.map((deployment) => awaitedDeployment({ name: deployment, namespace }));
    // A controller that is missing here has a row of its own.
    const doubled = traces.controllers.length > 0 ? findings : [];
    return { name, members: [...crds, ...deployments], findings: doubled, upstream: release };
  }
  return {
    name,
    members: [...crds, ...traces.deployments.map(({ metadata }) => awaitedDeployment(metadata))],
    findings,
    upstream: { probe: probe && inNamespace(probe, defaultNamespace(client)) },
  };
}

function controllerFindings(
  { probe }: UpstreamRelease,
  { controllers, webhooks, isComplete }: UpstreamTraces,
): Check[] {
  const subject = 'its controller';
  // An operator with no webhook may well run once for each namespace.
  if (probe && new Set(controllers.map(({ metadata }) => metadata.namespace)).size > 1) {
    const cause = `it runs as ${controllers.map(displayName).join(' and as ')}, which work on the same resources; remove one`;
    return [{ subject, state: 'failed', cause }];
  }
  if (controllers.length > 0) return [];
  const unseen = (cause: string): Check[] => [{ subject, state: 'unknown', cause, blocks: false }];
  if (!isComplete) return unseen('you may not list the Deployments of all namespaces');
  if (webhooks.some((each) => each.webhooks?.some(({ clientConfig }) => clientConfig.url)))
    return unseen('it seems to run outside the cluster, as its webhook does');
  const cause = 'no Deployment runs it; fix that install, or replace it with "keelson install upstream --force"';
  return [{ subject, state: 'failed', cause }];
}

function inNamespace(probe: WebhookProbe, namespace: string): WebhookProbe {
  return { ...probe, object: { ...probe.object, metadata: { ...probe.object.metadata, namespace } } };
}
