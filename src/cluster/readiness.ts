import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '../core/backoff';
import type { Member, ReadyWhen } from '../environment/graph/types';
import { messageOf, UserError } from '../core/errors';
import { displayName, type KubeObject } from '../core/objects';
import type { KubeClient } from '../kube/client';
import { isApiError, isTransient } from '../kube/errors';
import type { WebhookProbe } from '../upstream/definition';
import { defaultNamespace, ifAllowed } from './lookup';
import { judgeSubscription, type LiveSubscription, observe } from './olm/state';
import { podProblem } from './readiness-pods';
import type { Finding } from './finding';
import { checkWebhook } from './webhooks';
import { judge, type Verdict, waiting } from '../core/health';

/** The parts of a unit that say when it is ready. */
export interface WaitTarget {
  readonly name: string;
  readonly members: readonly Pick<Member, 'object' | 'readyWhen'>[];
  /** Results that were already known when the members were looked up. */
  readonly findings?: readonly Check[];
  readonly upstream?: { readonly probe?: WebhookProbe };
}

export type Check = Finding & { readonly subject: string };

export function isObstacle({ state }: { readonly state: Finding['state'] }): boolean {
  return state === 'waiting' || state === 'failed';
}

type Obstacle = Exclude<Check, { state: 'ready' }>;

export interface WaitOptions {
  readonly timeoutMs: number;
  /**
   * How long a failure must last before the wait fails. An operator needs a moment to notice a fix, such as a new
   * Secret.
   */
  readonly failureGraceMs?: number;
  readonly signal?: AbortSignal;
  /** Runs before each poll, for work such as approving an InstallPlan. */
  readonly beforeCheck?: () => Promise<void>;
  /** Called whenever what is waited for changes. */
  readonly onProgress?: (obstacles: readonly Obstacle[]) => void;
}

const FAILURE_GRACE_MS = 10_000;
const POLL_BACKOFF = { firstMs: 100, longestMs: 2_000 };

/** Checks once, read-only, everything that a unit waits for. Its webhook is probed once the rest is ready. */
export async function checkUnit(
  client: KubeClient,
  { members, findings = [], upstream }: WaitTarget,
): Promise<Check[]> {
  const checks = await Promise.all(
    members.flatMap(({ object, readyWhen }) =>
      readyWhen ? [check(displayName(object), checkObject(client, object, readyWhen))] : [],
    ),
  );
  checks.push(...findings);
  const probe = upstream?.probe;
  if (!probe || checks.some(isObstacle)) return checks;
  return [...checks, await check(`the webhook for ${probe.type.kind}`, checkWebhook(client, probe))];
}

/** Returns when the unit is ready. Throws, with each cause, when it has failed or the time is up. */
export async function waitForUnit(client: KubeClient, unit: WaitTarget, options: WaitOptions): Promise<void> {
  const { timeoutMs, failureGraceMs = FAILURE_GRACE_MS, signal, onProgress } = options;
  const deadline = Date.now() + timeoutMs;
  let lastWithoutFailure = Date.now();
  let reported = '';
  for (let polls = 1; ; polls++) {
    await options.beforeCheck?.().catch((error: unknown) => {
      if (!isTransient(error)) throw error;
    });
    const obstacles = (await checkUnit(client, unit))
      .filter((each) => each.state !== 'ready')
      .filter((each) => !('blocks' in each));
    if (obstacles.length === 0) return;

    // An unknown state also fails the wait, because further polling cannot resolve it.
    const failures = obstacles.filter(({ state }) => state !== 'waiting');
    if (failures.length === 0) lastWithoutFailure = Date.now();
    else if (Date.now() - lastWithoutFailure >= failureGraceMs) {
      throw new UserError(`${unit.name} has failed:${listOf(failures)}`);
    }
    const list = listOf(obstacles);
    if (Date.now() >= deadline) throw new UserError(`${unit.name} is not ready after ${timeoutMs / 1000} s:${list}`);
    if (list !== reported) onProgress?.(obstacles);
    reported = list;
    await sleep(backoffMs(POLL_BACKOFF, polls), undefined, { signal });
  }
}

function listOf(obstacles: readonly Obstacle[]): string {
  return obstacles.map(({ subject, cause }) => `\n  ${subject}: ${cause}`).join('');
}

async function check(subject: string, verdict: Promise<Finding>): Promise<Check> {
  try {
    return { subject, ...(await verdict) };
  } catch (error) {
    if (isTransient(error)) return { subject, ...waiting(messageOf(error)) };
    if (!isApiError(error)) throw error;
    return { subject, state: isApiError(error, 403) ? 'unknown' : 'failed', cause: error.message };
  }
}

async function checkObject(client: KubeClient, object: KubeObject, readyWhen: ReadyWhen): Promise<Verdict> {
  const type = await client.typeOf(object);
  if (!type) return waiting(`the cluster does not serve ${object.kind} at ${object.apiVersion}`);
  const { name, namespace = defaultNamespace(client) } = object.metadata;
  const live = await client.find(type, { name, namespace });
  if (!live) return waiting('it does not exist');
  if (readyWhen.type === 'subscribed')
    return judgeSubscription(await observe(client, live as KubeObject as LiveSubscription));
  const verdict = judge(live, readyWhen);
  if (verdict.state === 'ready' || readyWhen.type !== 'rollout') return verdict;
  const trouble = await ifAllowed(podProblem(client, live));
  return trouble ? waiting(`${verdict.cause}; ${trouble}`) : verdict;
}
