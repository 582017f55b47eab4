import { CLUSTER_SERVICE_VERSION, INSTALL_PLAN, SUBSCRIPTION } from '../../core/foreign-types';
import { READY, type Verdict, waiting } from '../../core/health';
import type { ObjectOf } from '../../core/objects';
import { isOlderCsv } from '../../core/versions';
import type { KubeClient } from '../../kube/client';

export type LiveSubscription = ObjectOf<typeof SUBSCRIPTION>;
export type InstallPlan = ObjectOf<typeof INSTALL_PLAN>;

export interface SubscriptionState {
  readonly subscription: LiveSubscription;
  readonly plan?: InstallPlan;
  readonly csv?: ObjectOf<typeof CLUSTER_SERVICE_VERSION>;
  /** The others in its namespace, which share its InstallPlans. */
  readonly neighbours: readonly LiveSubscription[];
}

const TROUBLES = ['ResolutionFailed', 'CatalogSourcesUnhealthy', 'BundleUnpackFailed', 'InstallPlanFailed'];

export async function observe(client: KubeClient, subscription: LiveSubscription): Promise<SubscriptionState> {
  const { name, namespace } = subscription.metadata;
  const { installPlanRef, installedCSV } = subscription.status ?? {};
  const [plan, csv, all] = await Promise.all([
    installPlanRef?.name ? client.find(INSTALL_PLAN, { namespace, name: installPlanRef.name }) : undefined,
    installedCSV ? client.find(CLUSTER_SERVICE_VERSION, { namespace, name: installedCSV }) : undefined,
    client.list(SUBSCRIPTION, { namespace }),
  ]);
  return { subscription, plan, csv, neighbours: all.filter(({ metadata }) => metadata.name !== name) };
}

/** The version that has been asked for and is not installed: the pin or, with none, the first that OLM offers. */
function outstandingCsv({ spec: { startingCSV }, status }: LiveSubscription): string | undefined {
  if (!status?.installedCSV) return startingCSV ?? status?.currentCSV;
  return startingCSV && isOlderCsv(status.installedCSV, startingCSV) ? startingCSV : undefined;
}

export function waitingPlan({ plan }: SubscriptionState): InstallPlan | undefined {
  return plan?.spec.approved === false ? plan : undefined;
}

/** The upgrades of other Manual Subscriptions that the waiting plan would carry out too. */
export function unaskedUpgrades(state: SubscriptionState): string[] {
  const planned = waitingPlan(state)?.spec.clusterServiceVersionNames ?? [];
  return state.neighbours.flatMap((other) => {
    const { currentCSV = '', installedCSV } = other.status ?? {};
    const isAsked = [installedCSV, outstandingCsv(other)].includes(currentCSV);
    return other.spec.installPlanApproval === 'Manual' && !isAsked && planned.includes(currentCSV) ? currentCSV : [];
  });
}

/** The plan that can be approved automatically: it installs the requested version and moves no package past its pin. */
export function approvablePlan(state: SubscriptionState): InstallPlan | undefined {
  const [plan, wanted] = [waitingPlan(state), outstandingCsv(state.subscription)];
  const isWanted = wanted && plan?.spec.clusterServiceVersionNames.includes(wanted);
  return isWanted && unaskedUpgrades(state).length === 0 ? plan : undefined;
}

function judgePending(state: SubscriptionState, wanted: string): Verdict {
  const { subscription, plan } = state;
  if (plan?.status?.phase === 'Failed') {
    const cause = plan.status.message ?? plan.status.conditions?.[0]?.message;
    return { state: 'failed', cause: `InstallPlan ${plan.metadata.name} has failed: ${cause}` };
  }
  const trouble = subscription.status?.conditions?.find(
    ({ type, status }) => TROUBLES.includes(type) && status === 'True',
  );
  if (trouble) return waiting(`${trouble.type}: ${trouble.message ?? trouble.reason}`);
  if (!plan || !waitingPlan(state)) return waiting(`OLM has not installed ${wanted} yet`);

  const command = `"keelson olm approve ${subscription.spec.name} -n ${subscription.metadata.namespace}"`;
  const planned = `InstallPlan ${plan.metadata.name} for ${plan.spec.clusterServiceVersionNames.join(' and ')}`;
  if (approvablePlan(state)) return waiting(`${planned} needs approval; run ${command}`);
  return { state: 'failed', cause: `${planned} is not for ${wanted} alone; if you want it, run ${command}` };
}

/** Ready once what was asked for, or a later version, has succeeded. An upgrade that waits is no obstacle. */
export function judgeSubscription(state: SubscriptionState): Verdict {
  const { subscription, csv } = state;
  const wanted = outstandingCsv(subscription);
  const installed = subscription.status?.installedCSV;
  if (wanted || !installed) return judgePending(state, wanted ?? subscription.spec.name);
  if (!csv) return waiting(`ClusterServiceVersion ${installed} does not exist`);
  const { phase = 'new', reason, message } = csv.status ?? {};
  if (phase === 'Succeeded') return READY;
  // OLM retries a failed one, as when its pod was slow to start, so this is no reason to give up.
  return waiting(`${installed} is ${phase}${reason ? ` (${reason})` : ''}${message ? `: ${message}` : ''}`);
}
