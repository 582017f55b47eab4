import { elapsedBackoffMs } from '../../../core/backoff';
import { displayName, type KubeObject } from '../../../core/objects';
import { durationMs } from '../../../core/time';
import { findCondition } from '../../../runtime/pass/conditions';
import { after, done, type Outcome } from '../../../runtime/pass/outcome';
import type { Pass } from '../../../runtime/pass/pass';
import { setReady, stall } from '../../../runtime/pass/readiness';
import { reportFailure } from '../shared/conditions';
import { AddonRefusal } from './refusal';
import type { Drift, NebuaAddon } from './schema';

export type AddonPass = Pass<NebuaAddon>;

/** The most objects, and fields of one object, that a status names. */
const MAX_NAMED = 20;

export function reportDrift(pass: AddonPass, found: readonly Drift[]): void {
  const drift = found.slice(0, MAX_NAMED).map((each) => ({ ...each, fields: each.fields.slice(0, MAX_NAMED) }));
  const named = drift
    .map(
      ({ kind, fields, ...metadata }) =>
        `${displayName({ apiVersion: '', kind, metadata })}: ${fields.join(', ') || 'missing'}`,
    )
    .join('; ');
  const stands = drift.length > 0 && pass.object.spec.drift.mode === 'warn';
  pass.setStatus({ drift: stands ? drift : undefined });
  if (stands) {
    const message = `${named}. Undo the change, or set spec.drift.mode to repair.`;
    pass.setCondition({ type: 'Drifted', status: true, reason: 'DriftDetected', message });
    pass.event('Warning', 'DriftDetected', message);
  } else {
    pass.setCondition({
      type: 'Drifted',
      status: false,
      reason: 'InSync',
      message: 'The objects match the manifests.',
    });
    if (drift.length > 0) pass.event('Normal', 'DriftRepaired', `Restored ${named}.`);
  }
}

export function reportHealth(pass: AddonPass, unready: readonly string[]): Outcome {
  const missing = pass.status.drift?.filter(({ fields }) => fields.length === 0) ?? [];
  const problems = [...missing.map(({ kind, name }) => `${kind} ${name} is missing`), ...unready];
  if (problems.length === 0) setReady(pass, true, 'Healthy', 'Every object is applied and ready.');
  else setReady(pass, false, 'Unhealthy', problems.slice(0, MAX_NAMED).join('; '));
  return problems.length === 0 ? after(durationMs(pass.object.spec.interval)) : nextPoll(pass);
}

export function reportTerminating(pass: AddonPass, terminating: readonly KubeObject[]): Outcome {
  const named = terminating.slice(0, MAX_NAMED).map(displayName).join(', ');
  const message = `Nothing more is deleted until these are gone: ${named}. If they stay, check their finalizers.`;
  return reportRefusal(pass, new AddonRefusal('WaitingForDeletion', message, { retry: true }));
}

/** An add-on's objects are not watched. They are polled quickly at first, and then at its interval. */
function nextPoll(pass: AddonPass): Outcome {
  const unreadyFor = pass.now.getTime() - Date.parse(findCondition(pass.status, 'Ready')!.lastTransitionTime);
  return after(elapsedBackoffMs({ firstMs: 500, longestMs: durationMs(pass.object.spec.interval) }, unreadyFor, 1 / 4));
}

export function reportRefusal(pass: AddonPass, error: Error): Outcome {
  if (!(error instanceof AddonRefusal)) return reportFailure(pass, error);
  const { reason, options } = error;
  if (options.terminal) return stall(pass, reason, error.message);
  const wayOut = pass.object.metadata.deletionTimestamp
    ? ' To leave the objects, set spec.prune.enabled to false.'
    : '';
  setReady(pass, false, reason, error.message + wayOut);
  return options.retry ? nextPoll(pass) : done;
}
