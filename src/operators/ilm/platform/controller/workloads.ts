import { SECRET } from '../../../../core/builtin-types';
import { CNPG_SCHEDULED_BACKUP } from '../../../../core/foreign-types';
import { identityOf, isOfType, type KubeObject } from '../../../../core/objects';
import { findCondition } from '../../../../runtime/pass/conditions';
import { withoutBorrowedAccounts } from '../../shared/borrowed-accounts';
import type { Workload } from '../../shared/rollout';
import { backupPolicyOf } from '../backup/policy';
import { liveWorkloads } from '../live';
import { allObjects } from '../render';
import type { Platform } from '../schema';
import { standsInForEdge } from './add-ons';
import { handOverReplicas } from './hand-over';
import type { Run } from './run';

const SWITCH = 'WorkloadKindSwitch';

/** The live workload of the other kind that still stands in this one's place. */
function predecessorOf({ pass }: Run, { kind, metadata }: Workload): Workload | undefined {
  return liveWorkloads(pass, metadata.name).find((live) => live.kind !== kind);
}

/** All that pods need before they start. */
export async function applyConfiguration({ pass, rendered }: Run): Promise<void> {
  await pass.apply([
    ...rendered.secrets,
    ...rendered.configMaps,
    ...withoutBorrowedAccounts(pass, rendered.supporting),
  ]);
}

/** Pods of a newer version may migrate the database, so the way back is closed before the first one can start. */
export async function recordVersion({ pass, facts }: Run): Promise<void> {
  if (pass.status.observedVersion === facts.version.name) return;
  pass.setStatus({ observedVersion: facts.version.name });
  await pass.checkpoint();
}

/** Deleting in the foreground keeps the old workload in sight until its last pod has gone. */
export async function retireOtherKinds(run: Run): Promise<void> {
  const { pass, rendered } = run;
  const retiring = rendered.workloads.flatMap((workload) => predecessorOf(run, workload) ?? []);
  if (retiring.length > 0) {
    const names = retiring.map(({ kind, metadata }) => `${kind} ${metadata.name}`).join(', ');
    pass.setCondition({
      type: SWITCH,
      status: true,
      reason: SWITCH,
      message: `Waiting for the pods of ${names} to stop.`,
    });
    await pass.checkpoint();
    for (const workload of retiring) await pass.delete(workload, { propagationPolicy: 'Foreground' });
  } else if (findCondition(pass.status, SWITCH)) {
    const message = 'Every workload is of the kind that the spec names.';
    pass.setCondition({ type: SWITCH, status: false, reason: 'WorkloadKindSwitchSettled', message });
  }
}

export async function applyWorkloads(run: Run): Promise<void> {
  const isDue = (workload: Workload): boolean =>
    !predecessorOf(run, workload) && !run.untouched.has(workload.metadata.name);
  const due = run.rendered.workloads.filter(isDue);
  for (const workload of due) await handOverReplicas(run.pass, workload);
  await run.pass.apply(due);
}

/** Whether a child is still wanted, although it cannot be rendered just now. */
export function isKeptUnrendered({ spec }: Platform, pendingSecrets: readonly string[], child: KubeObject): boolean {
  return (
    (isOfType(child, SECRET) && pendingSecrets.includes(child.metadata.name)) ||
    // A misspelt schedule must not end the backups.
    (isOfType(child, CNPG_SCHEDULED_BACKUP) && backupPolicyOf(spec) !== undefined)
  );
}

/** What is wanted stays, also where this pass could not apply it. A workload's other kind is `retireOtherKinds`' job. */
export async function prune({ pass, platform, rendered }: Run): Promise<void> {
  const wanted = new Set(allObjects(rendered).map(identityOf));
  const workloads = new Set(rendered.workloads.map(({ metadata }) => metadata.name));
  const keep = (child: KubeObject): boolean =>
    wanted.has(identityOf(child)) ||
    standsInForEdge(pass, child) ||
    isKeptUnrendered(platform, rendered.pendingSecrets, child) ||
    (child.apiVersion === 'apps/v1' && workloads.has(child.metadata.name));
  for (const { kind, metadata } of await pass.prune({ keep })) {
    pass.event('Normal', 'Pruned', `${kind} ${metadata.name} is no longer wanted, and was deleted.`);
  }
}
