import { CRD, NAMESPACE, POD_DISRUPTION_BUDGET } from '../../core/builtin-types';
import { PROMETHEUS_RULE, SERVICE_MONITOR } from '../../core/foreign-types';
import { isJsonObject } from '../../core/json';
import { isOfType, type KubeObject, type ResourceType } from '../../core/objects';
import { type Operator, packageName } from '../../definition/operator';
import type { KubeClient } from '../../kube/client';
import { CATALOG } from '../../upstream/catalog';
import { findDeployments, type LiveDeployment, mainContainer, watchedBy } from '../deployments';
import { ifAllowed } from '../lookup';
import { readInventory } from './inventory';
import type { Place, Session } from './session';
import { readStoredOptions, type StoredOptions } from './stored-options';
import { isSetByHand } from './takeover';

/** What a second install keeps of the first. */

type Options = StoredOptions['options'];

/** The kept options that a given one rules out. */
const RULED_OUT: Readonly<Record<string, readonly string[]>> = {
  image: ['bundle', 'nodeImage'],
  bundle: ['image'],
  nodeImage: ['image'],
};

/** The earlier options that the given ones neither name, even as null, nor rule out. */
export function keptOptions(earlier: Options, given: Options): Options {
  const replaced = Object.entries(given).flatMap(([key, value]) =>
    value === undefined ? [] : [key, ...(value === null ? [] : (RULED_OUT[key] ?? []))],
  );
  return Object.fromEntries(Object.entries(earlier).filter(([key]) => !replaced.includes(key)));
}

/** The options that can be read off an install that stored none. */
export function evidentOptions(deployment: LiveDeployment, applied: readonly KubeObject[]): Options {
  const has = (type: ResourceType): boolean => applied.some((object) => isOfType(object, type));
  const { replicas, template } = deployment.spec!;
  const { initContainers: [loader] = [], imagePullSecrets, securityContext } = template.spec!;
  const variable = (name: string): string | undefined => loader?.env?.find((each) => each.name === name)?.value;
  const url = variable('BUNDLE_SOURCE') ?? '';
  const options = {
    watchNamespace: watchedBy(deployment)[0],
    crds: has(CRD) ? undefined : false,
    createNamespace: has(NAMESPACE) ? undefined : false,
    replicas: replicas! > 1 ? replicas : undefined,
    image: loader ? undefined : mainContainer(deployment).image,
    bundle: /^https?:/.test(url) ? { url, sha256: variable('BUNDLE_SHA256') } : undefined,
    imagePullSecrets: imagePullSecrets?.map(({ name }) => name),
    openshift: loader && securityContext?.runAsUser === undefined ? true : undefined,
    serviceMonitor: has(SERVICE_MONITOR) || undefined,
    prometheusRule: has(PROMETHEUS_RULE) || undefined,
    podDisruptionBudget: has(POD_DISRUPTION_BUDGET) || undefined,
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

export interface EarlierInstall extends Omit<StoredOptions, 'time'> {
  /** Of one of our own operators. */
  readonly version?: string;
}

export async function earlierOperatorInstall(
  { client, progress }: Session,
  operator: Operator,
  given: Options,
): Promise<EarlierInstall | undefined> {
  const place = await placeOf(client, operator, given);
  const inventory = await readInventory(client, place);
  if (!inventory) return undefined;
  const [deployment] = await findDeployments(client, operator, place.namespace);
  const stored = await readStoredOptions(client, place);
  if (!stored) progress(unrecordedWarning(place));
  const options = { ...(stored?.options ?? (deployment && evidentOptions(deployment, inventory.objects))) };
  if (place.namespace !== operator.install.namespace) options.namespace = place.namespace;
  if (deployment && isJsonObject(options.env)) {
    // A variable that was changed by hand keeps its live value.
    options.env = Object.fromEntries(Object.entries(options.env).filter(([name]) => !isSetByHand(deployment, name)));
  }
  return { flags: stored?.flags ?? {}, options, version: inventory.version };
}

/** A run that names no namespace means the only install that there is, unless it confines a further one. */
async function placeOf(client: KubeClient, operator: Operator, { namespace, watchNamespace }: Options): Promise<Place> {
  const name = packageName(operator);
  if (typeof namespace === 'string') return { name, namespace };
  const mayBeElsewhere = namespace === undefined && !watchNamespace;
  const [only, ...more] = (mayBeElsewhere && (await ifAllowed(findDeployments(client, operator)))) || [];
  return { name, namespace: only && more.length === 0 ? only.metadata.namespace! : operator.install.namespace };
}

export async function earlierUpstreamInstall({ client, progress }: Session): Promise<EarlierInstall | undefined> {
  const copies: StoredOptions[] = [];
  for (const { id: name, namespace } of Object.values(CATALOG)) {
    const place = { name, namespace };
    const stored = await readStoredOptions(client, place);
    if (stored) copies.push(stored);
    else if (await ifAllowed(readInventory(client, place))) progress(unrecordedWarning(place));
  }
  return copies.sort((a, b) => b.time.localeCompare(a.time))[0];
}

function unrecordedWarning({ name }: Place): string {
  return `warning: the options of the last install of ${name} are not recorded. If this run lacks one, run it again with that option`;
}
