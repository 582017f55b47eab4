import { lookup } from 'node:dns/promises';
import { groupKindOf, isAnyOf } from '../../environment/graph/known-types';
import { CONFIG_MAP, INGRESS_CLASS, SECRET, STORAGE_CLASS } from '../../core/builtin-types';
import { messageOf } from '../../core/errors';
import * as foreign from '../../core/foreign-types';
import { READY, type Verdict, waiting } from '../../core/health';
import { isJsonObject } from '../../core/json';
import { displayName, isOfType, type KubeObject, resourceType, type ResourceType } from '../../core/objects';
import type { Input } from '../../definition/kind';
import type { KubeClient } from '../../kube/client';
import { UPSTREAM_DATA_KINDS, upstreamServing } from '../../upstream/catalog';
import { variableOf } from '../deployments';
import { listServed } from '../lookup';
import type { Finding } from '../finding';
import { surveyUpstream } from '../upstream-survey';

/** Something that a resource needs of the cluster. */
export interface Prerequisite<Answer = Finding> {
  readonly subject: string;
  check(client: KubeClient): Promise<Answer>;
}

interface ClassKind {
  readonly type: ResourceType;
  /** The annotation of the class that an object gets when it names none. */
  readonly defaultMark?: string;
}

const STORAGE: ClassKind = { type: STORAGE_CLASS, defaultMark: 'storageclass.kubernetes.io/is-default-class' };
const INGRESS: ClassKind = { type: INGRESS_CLASS, defaultMark: 'ingressclass.kubernetes.io/is-default-class' };
const GATEWAY: ClassKind = {
  type: resourceType('gateway.networking.k8s.io/v1', 'GatewayClass', 'gatewayclasses', 'Cluster'),
};

/** By group and kind: the class that an object needs, and the field that names it. */
const CLASS_FIELDS: Readonly<Record<string, readonly [ClassKind, string]>> = {
  '/PersistentVolumeClaim': [STORAGE, 'spec.storageClassName'],
  ...Object.fromEntries(
    UPSTREAM_DATA_KINDS.flatMap(({ type, storageClassField: field }) =>
      field ? [[`${type.group}/${type.kind}`, [STORAGE, field] as const]] : [],
    ),
  ),
  'networking.k8s.io/Ingress': [INGRESS, 'spec.ingressClassName'],
  'gateway.networking.k8s.io/Gateway': [GATEWAY, 'spec.gatewayClassName'],
};

/** By group and kind: the field with the public names that an object answers to. */
const HOST_FIELDS: Readonly<Record<string, string>> = {
  'networking.k8s.io/Ingress': 'spec.rules.host',
  'gateway.networking.k8s.io/HTTPRoute': 'spec.hostnames',
  'route.openshift.io/Route': 'spec.host',
};

/** The texts at a dotted path, through any lists on the way. */
function textsAt(object: KubeObject, path: string): string[] {
  return path
    .split('.')
    .reduce<unknown[]>((values, step) => values.flatMap((value) => (isJsonObject(value) ? value[step] : [])), [object])
    .filter((value) => typeof value === 'string');
}

function classPrerequisite({ type, defaultMark = '' }: ClassKind, name: string | undefined): Prerequisite {
  return {
    subject: name ? `${type.kind} ${name}` : `a default ${type.kind}`,
    async check(client) {
      const classes = (await listServed(client, type)).map(({ metadata }) => metadata);
      if (classes.some((each) => (name ? each.name === name : each.annotations?.[defaultMark] === 'true')))
        return READY;
      const present = classes.map((each) => each.name).join(', ') || 'none';
      return waiting(`${name ? 'it does not exist' : 'none is marked as the default'}; the cluster has ${present}`);
    },
  };
}

function apiPrerequisite({ apiVersion, kind }: KubeObject): Prerequisite {
  return {
    subject: `${kind} at ${apiVersion}`,
    check: async (client) =>
      (await client.typeOf({ apiVersion, kind })) ? READY : waiting('the cluster does not serve it; install its CRDs'),
  };
}

/** An operator that does not watch its operand's namespace looks ready, but never reconciles it. */
function watchPrerequisites(object: KubeObject): Prerequisite[] {
  const operator = upstreamServing(object);
  if (!operator?.watches || !operator.operands?.some(({ type }) => isOfType(object, type))) return [];
  const { watches } = operator;
  const { namespace = '' } = object.metadata;
  const check = async (client: KubeClient): Promise<Finding> => {
    const { controllers: running } = await surveyUpstream(client)(operator.name);
    if (running.length === 0) return { state: 'unknown', cause: 'no Deployment that you may list runs it' };
    return running.some((each) => watches(namespace, each.metadata.namespace!, (name) => variableOf(each, name)))
      ? READY
      : waiting(`${displayName(running[0]!)} does not; widen it, or replace it with "keelson install upstream"`);
  };
  return [{ subject: `a ${operator.displayName} that watches ${namespace}`, check }];
}

/** The classes and APIs that rendered objects need. The kinds of upstream operators are checked with those. */
export function objectPrerequisites(objects: readonly KubeObject[]): Prerequisite[] {
  const isAddedApi = (object: KubeObject): boolean =>
    isAnyOf(object, Object.values(foreign)) && !upstreamServing(object);
  const classes = objects.flatMap((object) => {
    const [kind, field] = CLASS_FIELDS[groupKindOf(object)] ?? [];
    return kind && field ? classPrerequisite(kind, textsAt(object, field)[0]) : [];
  });
  return [...objects.filter(isAddedApi).map(apiPrerequisite), ...classes, ...objects.flatMap(watchPrerequisites)];
}

export function hostPrerequisites(objects: readonly KubeObject[]): Prerequisite[] {
  const hosts = objects.flatMap((object) => textsAt(object, HOST_FIELDS[groupKindOf(object)] ?? ''));
  return hosts.map((host) => ({
    subject: `DNS name ${host}`,
    check: () =>
      lookup(host.replace(/^\*/, 'any')).then(
        () => READY,
        (error: unknown) => waiting(`it does not resolve on this machine (${messageOf(error)})`),
      ),
  }));
}

export function inputPrerequisite(
  { kind, name, keys, field }: Input,
  namespace: string | undefined,
): Prerequisite<Verdict> {
  return {
    subject: `${kind} ${name} (${field})`,
    async check(client) {
      const live: { data?: object; binaryData?: object } | undefined = await (kind === 'Secret'
        ? client.find(SECRET, { name, namespace })
        : client.find(CONFIG_MAP, { name, namespace }));
      if (!live) return waiting('it does not exist');
      const missing = keys.filter((key) => !Object.hasOwn({ ...live.data, ...live.binaryData }, key));
      return missing.length > 0 ? waiting(`it lacks the key ${missing.join(', ')}`) : READY;
    },
  };
}
