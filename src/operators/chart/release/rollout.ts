import { createHmac } from 'node:crypto';
import { backoffMs } from '../../../core/backoff';
import { UserError } from '../../../core/errors';
import { canonicalJson, type JsonObject } from '../../../core/json';
import { timestamp } from '../../../core/time';
import { explainDenial } from './account';
import { childrenOf } from '../children';
import { HelmError } from '../helm';
import type { Job } from './job';
import { rollBackUnfinished } from './recovery';
import type { KindPlan, ReleaseStatus } from '../plan';
import { CHART_DIGEST, readHistory, type Release, RELEASE_KIND } from './releases';
import { valuesOf } from '../values';
import type { ChartReason } from '../conditions';

const BACKOFF = { firstMs: 10_000, longestMs: 15 * 60_000 };

/** Whether a release of this resource's name was made for another chart or kind, and must be left alone. */
export function isForeign({ chart, labels }: Release, plan: KindPlan): boolean {
  return chart.metadata.name !== plan.chart.name || (labels[RELEASE_KIND] ?? plan.type.kind) !== plan.type.kind;
}

/** Compares inputs rather than output, because a chart that generates random values never renders the same twice. */
export function isCurrent(release: Release | undefined, plan: KindPlan, values: JsonObject): boolean {
  return (
    release?.labels[CHART_DIGEST] === plan.chart.digest && canonicalJson(release.config ?? {}) === canonicalJson(values)
  );
}

/** A digest of the operator's own inputs to an attempt. A change to any of them may fix a failure. */
function setupDigest({ pass, plan, env }: Job): string {
  const { chart, children, granted, dryRun, overrides } = plan;
  const setup = [chart.digest, children, granted, dryRun, valuesOf({}, overrides, env)];
  return createHmac('sha256', pass.object.metadata.uid!).update(canonicalJson(setup)).digest('hex').slice(0, 16);
}

/** The recorded failure, if it is about the present spec and setup. */
export function currentFailure(job: Job): ReleaseStatus['lastFailure'] {
  const failure = job.pass.status.lastFailure;
  return failure &&
    failure.generation === job.pass.object.metadata.generation &&
    failure.setupDigest === setupDigest(job)
    ? failure
    : undefined;
}

/** Installs or upgrades, and returns the revision that is deployed afterwards. A failure is recorded in the status. */
export async function rollOut(
  job: Job,
  values: JsonObject,
  earlier: Release | undefined,
): Promise<Release | undefined> {
  const { pass, plan, key, helm } = job;
  try {
    const { manifest, hooks = [] } = await helm.preview(values, plan.dryRun);
    const run = hooks.filter(({ events }) => events.some((event) => event !== 'test'));
    for (const each of [{ manifest }, ...run]) childrenOf(plan, key, each.manifest);
    await helm.deploy(values, { [CHART_DIGEST]: plan.chart.digest, [RELEASE_KIND]: plan.type.kind });
    pass.event('Normal', earlier ? 'Upgraded' : 'Installed', `Deployed generation ${pass.object.metadata.generation}.`);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    recordFailure(job, earlier ? 'UpgradeError' : 'InstallError', explainDenial(plan, key, error));
    // The failure is stored before the rollback, so that a restart does not retry immediately.
    await pass.checkpoint();
  }
  return rollBackUnfinished(job, await readHistory(pass.client, key));
}

function recordFailure(job: Job, reason: ChartReason, error: UserError): void {
  const { pass } = job;
  const attempts = (currentFailure(job)?.attempts ?? 0) + 1;
  const delay = backoffMs(BACKOFF, attempts);
  const lasting = !(error instanceof HelmError) || error.lasting;
  const retryAt = lasting ? undefined : timestamp(new Date(pass.now.getTime() + delay));
  pass.setStatus({
    lastFailure: { generation: pass.object.metadata.generation!, setupDigest: setupDigest(job), attempts, retryAt },
  });
  const message = `${error.message}\n${lasting ? 'Change the spec to try again.' : 'This will be tried again.'}`;
  pass.setCondition(
    { type: 'ReleaseFailed', status: true, reason, message },
    { type: 'Ready', status: false, reason, message },
  );
  pass.event('Warning', reason, message);
}
