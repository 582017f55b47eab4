import { messageOf, UserError } from '../../core/errors';
import { groupOf } from '../../core/objects';
import { isApiError, isTransient } from '../../kube/errors';
import type { RuntimeConditions } from './condition-table';
import { conditionsOf, type UpdateOf } from './conditions';
import type { Behaviour, Finalizer } from '../controller';
import { ApplyError, ForeignObjectError } from './errors';
import { after, done, retry, stalled, type Outcome } from './outcome';
import type { RunningPass, Served } from './running-pass';
import { PAUSED } from '../../kube/ssa/stamp';

/** One whole pass: the branch that the object's state calls for, then its status and Events. It never throws. */
export async function runPass(behaviour: Behaviour<Served>, pass: RunningPass): Promise<Outcome> {
  try {
    return await runBranch(behaviour, pass);
  } catch (error) {
    if (isOwnDeletion(error, pass.object)) return done;
    const failed = (error instanceof ApplyError && error.isFinal ? stalled : retry)(messageOf(error));
    if (isTransient(error) || pass.signal.aborted) return failed;
    if (!(error instanceof UserError)) pass.log.error('Unexpected error', { stack: (error as Error).stack });
    return report(behaviour, pass, error as Error).then(
      (outcome) => outcome ?? failed,
      (second: unknown) => retry(`${messageOf(error)}; reporting that failed too: ${messageOf(second)}`),
    );
  }
}

function isOwnDeletion(error: unknown, { apiVersion, metadata }: Served): boolean {
  return isApiError(error, 404) && error.details?.name === metadata.name && error.details.group === groupOf(apiVersion);
}

async function runBranch(behaviour: Behaviour<Served>, pass: RunningPass): Promise<Outcome> {
  const { finalizer, passive } = behaviour;
  const { deletionTimestamp, annotations, finalizers = [] } = pass.object.metadata;
  const isHeld = finalizer !== undefined && finalizers.includes(finalizer.name);
  if (deletionTimestamp) return isHeld ? cleanUp(finalizer, pass) : done;
  if (!passive && annotations?.[PAUSED] === 'true') return reportPause(pass);

  if (finalizer && !isHeld && (finalizer.needed?.(pass.object) ?? true)) {
    await pass.setFinalizers([...finalizers, finalizer.name]);
  }
  if (!passive) pass.removeCondition('Paused');
  const outcome = (await behaviour.reconcile(pass)) ?? done;
  if (outcome.kind === 'done' && pass.mayPutOffStatus && behaviour.isProvisional?.(pass.status)) return after(0);
  await pass.checkpoint();
  return outcome;
}

async function cleanUp(finalizer: Finalizer<Served>, pass: RunningPass): Promise<Outcome> {
  const reasonToKeep = finalizer.onlyUndoes ? undefined : await pass.reasonToKeep();
  if (reasonToKeep) pass.event('Normal', 'CleanupSkipped', `${reasonToKeep}, so the operator deletes nothing for it.`);
  const outcome = reasonToKeep ? done : ((await finalizer.cleanup(pass)) ?? done);
  await pass.checkpoint();
  if (outcome.kind === 'done') {
    await pass.setFinalizers(pass.object.metadata.finalizers!.filter((name) => name !== finalizer.name));
  }
  return outcome;
}

async function reportPause(pass: RunningPass): Promise<Outcome> {
  const message = `Nothing is changed or repaired. Remove the annotation ${PAUSED} to resume.`;
  // The condition is set only if the status already has conditions, because other kinds may have no such field.
  if (conditionsOf(pass.status).length > 0)
    pass.setCondition({
      type: 'Paused',
      status: true,
      reason: 'Paused',
      message,
    } satisfies UpdateOf<RuntimeConditions>);
  pass.event('Normal', 'Paused', message);
  await pass.checkpoint();
  return done;
}

async function report(behaviour: Behaviour<Served>, pass: RunningPass, error: Error): Promise<Outcome | void> {
  pass.rollBack();
  if (!behaviour.passive) pass.removeCondition('Paused');
  const outcome = await behaviour.onError?.(pass, error);
  if (!behaviour.onError && !behaviour.passive) {
    pass.event('Warning', error instanceof ForeignObjectError ? 'NameTaken' : 'ReconcileFailed', error.message);
  }
  await pass.checkpoint();
  return outcome;
}
