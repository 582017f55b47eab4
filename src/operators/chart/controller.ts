import type { JsonObject } from '../../core/json';
import { storeKey } from '../../kube/store';
import { type Controller, defineController } from '../../runtime/controller';
import { after, done, type Outcome, stalled } from '../../runtime/pass/outcome';
import type { Pass } from '../../runtime/pass/pass';
import { childrenOf } from './children';
import { Helm } from './helm';
import { type ChartResource, declarationOf, type KindPlan, MAX_RELEASE_NAME } from './plan';
import { dropPending, type History, readHistory, type Release } from './releases';
import { refuse, reportHealth, reportRelease } from './report';
import { isCurrent, isForeign, type Job, rollOut, rollBackUnfinished, currentFailure } from './rollout';
import { DriftCorrection } from './drift-correction';
import { valuesOf } from './values';

/** The Operator SDK's name, so that its resources are taken over. */
const FINALIZER = 'helm.sdk.operatorframework.io/uninstall-release';
const POLL_MS = 60_000;
/** Each Helm process takes some 60 MB. */
const CONCURRENCY = 3;

export function chartController(plan: KindPlan, env: NodeJS.ProcessEnv): Controller<ChartResource> {
  const corrections = new Map<string, DriftCorrection>();

  const jobOf = (pass: Pass<ChartResource>): Job => {
    const { name, namespace = '' } = pass.object.metadata;
    return {
      pass,
      plan,
      env,
      helm: new Helm(plan.chart, { name, namespace, connection: pass.client.connection, signal: pass.signal }),
    };
  };

  const correctDrift = (pass: Pass<ChartResource>, { manifest }: Release): Promise<string[]> => {
    const key = storeKey(pass.object.metadata);
    if (corrections.get(key)?.manifest !== manifest)
      corrections.set(key, new DriftCorrection(plan, manifest, childrenOf(plan, pass.object, manifest)));
    return corrections.get(key)!.run(pass);
  };

  async function reconcile(pass: Pass<ChartResource>): Promise<Outcome> {
    const job = jobOf(pass);
    pass.setStatus({ observedGeneration: pass.object.metadata.generation });
    if (!isReleaseName(pass))
      return stalled(refuse(pass, 'NameTooLong', `Use a name of at most ${MAX_RELEASE_NAME} characters.`));
    const history = await readHistory(pass.client, pass.object);
    if (history.last && isForeign(history.last, plan)) {
      refuse(
        pass,
        'ReleaseNameTaken',
        'A Helm release of this name was made for something else. Uninstall it, or use another name.',
      );
      return after(POLL_MS);
    }

    const values = valuesOf(pass.object.spec, plan.overrides, env);
    const release = await converge(job, history, values);

    reportRelease(pass, release);
    const unhealthy = release ? await correctDrift(pass, release) : [];
    if (isCurrent(release, plan, values)) reportHealth(pass, unhealthy);

    const period = plan.periodMs ?? (plan.watchChildren ? Infinity : POLL_MS);
    const next = Math.min(period, pass.status.lastFailure ? Math.max(msUntilAttempt(job), 0) : Infinity);
    return next === Infinity ? done : after(next);
  }

  async function cleanup(pass: Pass<ChartResource>): Promise<void> {
    const { last } = isReleaseName(pass) ? await readHistory(pass.client, pass.object) : {};
    if (last && !isForeign(last, plan)) await jobOf(pass).helm.uninstall();
  }

  return defineController(declarationOf(plan), {
    reconcile,
    finalizer: { name: FINALIZER, cleanup },
    onError: (pass, error) => void refuse(pass, 'ReconcileError', `${error.message}\nThis will be tried again.`),
    onGone: (key) => void corrections.delete(storeKey(key)),
    concurrency: CONCURRENCY,
  });
}

/** Rolls back, installs or upgrades as needed, and returns the deployed revision. */
async function converge(job: Job, history: History, values: JsonObject): Promise<Release | undefined> {
  const isDue = msUntilAttempt(job) <= 0;
  // A rollback can also fail permanently, and must not block a corrected spec.
  const isStuck = history.deployed && ['failed', 'pending-rollback'].includes(history.last!.labels.status!);
  if (isDue && isStuck && job.pass.status.lastFailure) {
    await dropPending(job.pass.client, job.pass.object);
    return rollOut(job, values, history.deployed);
  }
  const release = await rollBackUnfinished(job, history);
  return isDue && !isCurrent(release, job.plan, values) ? rollOut(job, values, release) : release;
}

function isReleaseName({ object }: Pass): boolean {
  return object.metadata.name.length <= MAX_RELEASE_NAME;
}

function msUntilAttempt(job: Job): number {
  const failure = currentFailure(job);
  if (!failure) return 0;
  return failure.retryAt ? Date.parse(failure.retryAt) - job.pass.now.getTime() : Infinity;
}
