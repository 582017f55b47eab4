import { UserError } from '../../core/errors';
import { CLUSTER_SERVICE_VERSION, INSTALL_PLAN, SUBSCRIPTION } from '../../core/foreign-types';
import { displayName, type KubeObject } from '../../core/objects';
import type { KubeClient } from '../../kube/client';
import { removeAndWait } from '../install/remove';
import type { Session } from '../install/session';
import { listServed } from '../lookup';
import {
  approvablePlan,
  type InstallPlan,
  type LiveSubscription,
  observe,
  unaskedUpgrades,
  waitingPlan,
} from './state';

async function requireOlm(client: KubeClient): Promise<void> {
  if (!(await client.typeOf(SUBSCRIPTION))) throw new UserError('the cluster has no OLM: it serves no Subscriptions');
}

/** The Subscription to a package, in that namespace or in any. */
export async function findSubscription(
  client: KubeClient,
  name: string,
  namespace?: string,
): Promise<LiveSubscription | undefined> {
  await requireOlm(client);
  const found = (await client.list(SUBSCRIPTION, { namespace })).filter(({ spec }) => spec.name === name);
  if (found.length > 1)
    throw new UserError(`${name} has ${found.map(displayName).join(' and ')}; choose with --namespace`);
  return found[0];
}

async function approve(client: KubeClient, plan: InstallPlan): Promise<void> {
  await client.patch(INSTALL_PLAN, plan, { spec: { approved: true } });
}

/** Approves the plan for the version that the Subscription asks for, if that one waits, and never a later one. */
export async function approveRequested(client: KubeClient, ref: KubeObject): Promise<void> {
  const subscription = await client.find(SUBSCRIPTION, ref);
  const plan = subscription && approvablePlan(await observe(client, subscription));
  if (plan) await approve(client, plan);
}

/** Approves whichever plan waits, and returns it. */
export async function approveNext(
  client: KubeClient,
  subscription: LiveSubscription,
  force = false,
): Promise<InstallPlan | undefined> {
  const state = await observe(client, subscription);
  const plan = waitingPlan(state);
  const { currentCSV, installedCSV } = subscription.status ?? {};
  // A plan is shared by the namespace, and may hold nothing new for this package.
  if (!plan || currentCSV === installedCSV) return undefined;
  const others = unaskedUpgrades(state);
  if (others.length > 0 && !force) {
    throw new UserError(
      `InstallPlan ${plan.metadata.name} would also install ${others.join(' and ')}; give --force for that`,
    );
  }
  await approve(client, plan);
  return plan;
}

/** The label by which OLM marks what it installed. It outlives the Subscription, should a removal be interrupted. */
function operatorLabel(name: string, namespace: string): string {
  return `operators.coreos.com/${`${name}.${namespace}`.slice(0, 63).replace(/[^a-z0-9]+$/, '')}`;
}

/** Deletes the Subscription, or OLM would reinstall, and then its versions. Returns false if there was neither. */
export async function unsubscribe(session: Session, name: string, namespace: string): Promise<boolean> {
  const { client } = session;
  const subscriptions = (await listServed(client, SUBSCRIPTION, { namespace })).filter(
    ({ spec }) => spec.name === name,
  );
  await removeAndWait(session, name, subscriptions);
  const named = subscriptions.flatMap(({ status }) => [status?.installedCSV, status?.currentCSV]);
  const csvs = (await listServed(client, CLUSTER_SERVICE_VERSION, { namespace })).filter(
    ({ metadata: { name: csv, labels = {} } }) =>
      !('olm.copiedFrom' in labels) && (named.includes(csv) || operatorLabel(name, namespace) in labels),
  );
  await removeAndWait(session, name, csvs);
  return subscriptions.length + csvs.length > 0;
}
