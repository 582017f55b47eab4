import { DEPLOYMENT } from '../../../core/builtin-types';
import * as types from '../../../core/foreign-types';
import { READY, type Verdict } from '../../../core/health';
import { type Condition, isOfType, type KubeObject, type ObjectOf, type ResourceType } from '../../../core/objects';
import { conditionsOf, findCondition } from '../../../runtime/pass/conditions';
import { hasRolledOut, rolloutOf } from '../shared/rollout';
import { statusOf } from './live';

/** Reads the readiness of a Platform's objects from the status that their upstream operators report. */

export interface Trouble {
  /** `partial` still serves, as with one of three pods down. `failed` is what its operator reports as an error. */
  readonly state: 'partial' | 'waiting' | 'failed';
  /** It contains no count, address or secret, so it is safe for the Platform's status. */
  readonly summary: string;
  /** The upstream operator's own message, which may contain any of those. */
  readonly detail?: string;
}

type Reported = Partial<Record<keyof Condition, string | number>>;

const UNSEEN = 'its operator has not reported on it yet';
const OUTDATED = 'its operator has not reconciled the last change yet';

function because(state: Trouble['state'], condition: Reported | undefined): Trouble {
  if (!condition) return { state, summary: UNSEEN };
  const { type, status, reason, message } = condition;
  const summary = `${type} is ${status}${reason ? ` (${reason})` : ''}`;
  return { state, summary, detail: message ? String(message) : undefined };
}

function conditionOf(live: KubeObject, type: string): Condition | undefined {
  return findCondition(statusOf(live), type);
}

/** A report that names no generation counts as current. */
function isOutdated({ metadata }: KubeObject, report: { observedGeneration?: number } | undefined): boolean {
  return (report?.observedGeneration ?? Infinity) < metadata.generation!;
}

function unlessCurrent(live: KubeObject, report: { observedGeneration?: number } | undefined): Trouble | undefined {
  return isOutdated(live, report) ? { state: 'partial', summary: OUTDATED } : undefined;
}

function certificate(live: KubeObject): Trouble | undefined {
  const [ready, issuing] = [conditionOf(live, 'Ready'), conditionOf(live, 'Issuing')];
  if (ready?.status === 'True') return unlessCurrent(live, ready);
  const hasFailed = issuing?.status === 'False' && !isOutdated(live, issuing);
  return hasFailed ? because('failed', issuing) : because('waiting', ready);
}

/** An Issuer's Certificates show whether it works. This only adds the cause when it does not. */
function issuer(live: KubeObject): Trouble | undefined {
  const ready = conditionOf(live, 'Ready');
  return ready?.status === 'False' ? because('waiting', ready) : undefined;
}

/** The phases in which CloudNativePG has given up. A supervised update that waits for its switchover is not one. */
const STUCK_PHASE = /^Cluster (cannot|has incomplete|is unrecoverable)|^Unable to/;

function postgres(live: ObjectOf<typeof types.CNPG_CLUSTER>): Trouble | undefined {
  const { phase, phaseReason: detail, readyInstances, image } = live.status ?? {};
  const ready = conditionOf(live, 'Ready');
  if (ready?.status === 'True' || phase === 'Cluster in healthy state') {
    // A hibernated Cluster keeps its phase and its Ready, and a count of zero is left out.
    if (phase && !readyInstances) return { state: 'waiting', summary: 'no instance of it is ready' };
    // A Cluster reports no generation, so just after an edit only these show that Ready is out of date.
    const { instances = 1, imageName = image } = live.spec;
    const lags = (readyInstances ?? instances) < instances || (image ?? imageName) !== imageName;
    return lags ? { state: 'partial', summary: OUTDATED } : undefined;
  }
  if (!phase) return because('waiting', ready);
  const hasPrimary = Boolean(readyInstances) && phase !== 'Failing over';
  const state = STUCK_PHASE.test(phase) ? 'failed' : hasPrimary ? 'partial' : 'waiting';
  return { state, summary: `its phase is "${phase}"`, detail };
}

/** It holds Keycloak's schema, so Keycloak's own readiness waits for it. */
function postgresDatabase({ status }: ObjectOf<typeof types.CNPG_DATABASE>): Trouble | undefined {
  return status?.applied === false
    ? { state: 'failed', summary: 'it was not applied', detail: status.message }
    : undefined;
}

/** A Pooler's own status counts the pods that it wants, not those that are ready. */
function poolerPods(live: ObjectOf<typeof DEPLOYMENT>): Trouble | undefined {
  const { failure } = rolloutOf(live);
  const serves = Boolean(live.status?.availableReplicas);
  if (serves && hasRolledOut(live)) return undefined;
  if (failure) return { state: 'failed', summary: 'its pods are refused', detail: failure };
  return serves
    ? { state: 'partial', summary: 'it has yet to roll out' }
    : { state: 'waiting', summary: 'no pod of it is ready' };
}

/** `ClusterAvailable` is not used, because it is True as soon as a pod has an address. */
function broker(live: ObjectOf<typeof types.RABBITMQ_CLUSTER>): Trouble | undefined {
  const [reconciled, replicas] = [conditionOf(live, 'ReconcileSuccess'), conditionOf(live, 'AllReplicasReady')];
  if (reconciled?.status === 'False') return because('failed', reconciled);
  if (replicas?.status === 'True') return unlessCurrent(live, live.status);
  const [, ready, wanted] = /^(\d+)\/(\d+) /.exec(replicas?.message ?? '') ?? [];
  return because(Number(ready) * 2 > Number(wanted) ? 'partial' : 'waiting', replicas);
}

function topologyObject(live: ObjectOf<typeof types.RABBITMQ_VHOST>): Trouble | undefined {
  const ready = conditionOf(live, 'Ready');
  if (ready?.status === 'True') return unlessCurrent(live, live.status);
  return because(ready?.status === 'False' ? 'failed' : 'waiting', ready);
}

function keycloak(live: ObjectOf<typeof types.KEYCLOAK>): Trouble | undefined {
  const [errors, ready] = [conditionOf(live, 'HasErrors'), conditionOf(live, 'Ready')];
  if (errors?.status === 'True' && !isOutdated(live, errors)) return because('failed', errors);
  if (ready?.status === 'True') return unlessCurrent(live, ready);
  return because(live.status?.instances ? 'partial' : 'waiting', ready);
}

function realmImport(live: KubeObject): Trouble | undefined {
  const [done, errors] = [conditionOf(live, 'Done'), conditionOf(live, 'HasErrors')];
  if (done?.status === 'True') return undefined;
  // The Keycloak operator also reports as an error that it waits for the server.
  const hasFailed = errors?.status === 'True' && !/No existing Deployment|not yet ready/.test(errors.message ?? '');
  return hasFailed ? because('failed', errors) : because('waiting', done);
}

function acceptance(live: KubeObject, accepted: Condition | undefined): Trouble | undefined {
  if (accepted?.status === 'True') return unlessCurrent(live, accepted);
  const isRefused = accepted?.status === 'False' && accepted.reason !== 'Pending' && !isOutdated(live, accepted);
  return because(isRefused ? 'failed' : 'waiting', accepted);
}

function gateway(live: KubeObject): Trouble | undefined {
  return acceptance(live, conditionOf(live, 'Accepted'));
}

function httpRoute(live: ObjectOf<typeof types.HTTP_ROUTE>): Trouble | undefined {
  const keyOf = (ref: { name?: string; namespace?: string; sectionName?: string } = {}): string =>
    [ref.namespace ?? live.metadata.namespace, ref.name, ref.sectionName].join('/');
  // The entry of an earlier parent may linger.
  const parent = live.status?.parents.find(({ parentRef }) => keyOf(parentRef) === keyOf(live.spec.parentRefs?.[0]));
  const resolved = findCondition(parent, 'ResolvedRefs');
  return acceptance(live, findCondition(parent, 'Accepted')) ?? (resolved && acceptance(live, resolved));
}

/** One router that admits it is enough. */
function openShiftRoute(live: ObjectOf<typeof types.OPENSHIFT_ROUTE>): Trouble | undefined {
  const answers = (live.status?.ingress ?? [])
    .filter(({ host = live.spec.host }) => host === live.spec.host)
    .flatMap(conditionsOf)
    .filter(({ type }) => type === 'Admitted');
  if (answers.some(({ status }) => status === 'True')) return undefined;
  const [answer] = answers;
  // The router refuses a Route until the Secret of its certificate exists.
  const isRefused = answer?.status === 'False' && !answer.reason?.startsWith('ExternalCertificate');
  return because(isRefused ? 'failed' : 'waiting', answer);
}

export const TOPOLOGY_KINDS: readonly ResourceType[] = [
  types.RABBITMQ_VHOST,
  types.RABBITMQ_USER,
  types.RABBITMQ_PERMISSION,
  types.RABBITMQ_EXCHANGE,
  types.RABBITMQ_QUEUE,
  types.RABBITMQ_BINDING,
];

type Rule = readonly [ResourceType, (live: never) => Trouble | undefined];

const RULES: readonly Rule[] = [
  [types.CERTIFICATE, certificate],
  [types.ISSUER, issuer],
  [types.CNPG_CLUSTER, postgres],
  [types.CNPG_DATABASE, postgresDatabase],
  [DEPLOYMENT, poolerPods],
  [types.RABBITMQ_CLUSTER, broker],
  ...TOPOLOGY_KINDS.map((type): Rule => [type, topologyObject]),
  [types.KEYCLOAK, keycloak],
  [types.KEYCLOAK_REALM_IMPORT, realmImport],
  [types.GATEWAY, gateway],
  [types.HTTP_ROUTE, httpRoute],
  [types.OPENSHIFT_ROUTE, openShiftRoute],
];

/** Returns nothing for an object that is ready, or whose kind reports no readiness, such as an Ingress. */
export function troubleOf(live: KubeObject): Trouble | undefined {
  if (live.metadata.deletionTimestamp) return { state: 'waiting', summary: 'it is being deleted' };
  return RULES.find(([type]) => isOfType(live, type))?.[1](live as never);
}

/** For `keelson status`, which may show all that the upstream operator says. */
export function verdictOf(live: KubeObject): Verdict {
  const trouble = troubleOf(live);
  if (!trouble) return READY;
  const cause = [trouble.summary, trouble.detail].filter(Boolean).join(': ');
  return { state: trouble.state === 'failed' ? 'failed' : 'waiting', cause };
}
