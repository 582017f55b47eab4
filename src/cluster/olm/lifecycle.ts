import { olmObjects } from '../../constructs/olm';
import { NAMESPACE } from '../../core/builtin-types';
import { UserError } from '../../core/errors';
import { CATALOG_SOURCE, OPERATOR_GROUP, SUBSCRIPTION } from '../../core/foreign-types';
import { displayName, type KubeObject } from '../../core/objects';
import type { Operator } from '../../definition/operator';
import type { KubeClient } from '../../kube/client';
import { applyObject } from '../../kube/ssa/apply';
import { deleteObject } from '../../kube/ssa/prune';
import { holderOf, INSTALLER, isInstalledByUs } from '../install/holder';
import type { InstallResult, InstallSession } from '../install/install';
import { refusal, findDuplicate } from '../install/preflight';
import type { Session } from '../install/session';
import type { Removal } from '../install/uninstall';
import { type WaitTarget, checkUnit, waitForUnit } from '../readiness';
import { type Row, rowsOf } from '../rows';
import { completeRequest, type OlmRequest } from './request';
import type { LiveSubscription } from './state';
import { approveRequested, findSubscription, unsubscribe } from './subscriptions';

/** A package, and where it goes if no namespace is named and it is not installed anywhere. */
export interface OlmTarget {
  readonly request: Omit<OlmRequest, 'namespace'> & { readonly namespace?: string };
  readonly defaultNamespace: string;
  /** Set where the package is one of our own operators. */
  readonly operator?: Operator;
}

async function locate(
  client: KubeClient,
  { request, defaultNamespace }: OlmTarget,
): Promise<{ live?: LiveSubscription; namespace: string }> {
  const live = await findSubscription(client, request.package, request.namespace);
  return { live, namespace: request.namespace ?? live?.metadata.namespace ?? defaultNamespace };
}

function refuseHeld({ force }: Session, live?: LiveSubscription): void {
  const holder = live && holderOf(live);
  // OLM labels every Subscription as its own.
  if (!holder || holder === 'OLM' || force) return;
  throw new UserError(`${displayName(live)} is managed by ${holder}. Give --force to continue anyway`);
}

/** OLM knows nothing of an operator that came by another channel, and would start a second one. */
async function refuseDuplicate(client: KubeClient, { operator, request }: OlmTarget, namespace: string): Promise<void> {
  const isWanted = (live: KubeObject): boolean => holderOf(live) === 'OLM' && live.metadata.namespace === namespace;
  const harm = operator && (await findDuplicate(client, operator, request.watchNamespace, isWanted));
  if (harm) throw refusal(request.package, harm);
}

function unitOf(name: string, object: KubeObject): WaitTarget {
  return { name, members: [{ object: { ...object }, readyWhen: { type: 'subscribed' } }] };
}

export async function installViaOlm(session: InstallSession, target: OlmTarget): Promise<InstallResult> {
  const { client, progress, timeoutMs } = session;
  const { package: name } = target.request;
  const { live, namespace } = await locate(client, target);
  refuseHeld(session, live);
  if (!live && !session.force) await refuseDuplicate(client, target, namespace);
  const objects = olmObjects(await completeRequest(client, { ...target.request, namespace }, live));
  const subscription = objects.at(-1)!;
  subscription.metadata.name = live?.metadata.name ?? name;

  if (!(await client.find(NAMESPACE, { name: namespace }))) {
    await client.create(NAMESPACE, { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
  }
  for (const object of objects) {
    const type = (await client.typeOf(object))!;
    await applyObject({ client, type, fieldManager: INSTALLER, strict: true }, object);
  }
  const failures: string[] = [];
  try {
    if (session.wait) {
      await waitForUnit(client, unitOf(name, subscription), {
        timeoutMs,
        beforeCheck: () => approveRequested(client, subscription),
        onProgress: ([first]) => progress(`${name}: waiting: ${first!.cause}`),
      });
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    failures.push(error.message);
  }
  return { failures, checks: await verifyViaOlm(client, target) };
}

export async function verifyViaOlm(client: KubeClient, target: OlmTarget): Promise<Row[]> {
  const { package: name } = target.request;
  const { live } = await locate(client, target);
  if (!live) return [{ of: name, subject: SUBSCRIPTION.kind, state: 'failed', cause: 'it does not exist' }];
  const { installedCSV, currentCSV = installedCSV } = live.status ?? {};
  const versions =
    currentCSV === installedCSV ? `${installedCSV} runs` : `${installedCSV} runs, and ${currentCSV} is next`;
  const rows = rowsOf(name, await checkUnit(client, unitOf(name, live)));
  return rows.map((row) => (row.state === 'ready' && installedCSV ? { ...row, cause: versions } : row));
}

/** CRDs, resources and the namespace stay, as do an OperatorGroup and a catalog that are someone else's or in use. */
export async function uninstallViaOlm(session: Session, target: OlmTarget): Promise<Removal> {
  const { client } = session;
  const { package: name } = target.request;
  const { live, namespace } = await locate(client, target);
  refuseHeld(session, live);
  const removed = await unsubscribe(session, name, namespace);

  const others = await client.list(SUBSCRIPTION, { namespace });
  const groups = others.length === 0 ? await client.list(OPERATOR_GROUP, { namespace }) : [];
  const catalogs = (await client.list(CATALOG_SOURCE, { namespace })).filter(
    ({ metadata }) => !others.some(({ spec }) => spec.source === metadata.name),
  );
  for (const object of [...groups, ...catalogs].filter(isInstalledByUs)) await deleteObject(client, object);
  return { name, result: removed ? 'removed' : 'not installed' };
}
