import { formatPath } from '../../../core/json';
import type { KubeObject } from '../../../core/objects';
import type { FieldProblem } from '../../../definition/kind';
import { ApplyError } from '../../../runtime/pass/errors';
import { type Outcome, retry } from '../../../runtime/pass/outcome';
import type { Pass } from '../../../runtime/pass/pass';
import { setReady, stall } from '../../../runtime/pass/readiness';
import type { Reports } from '../../../core/conditions';
import type { NebuaConditions } from '../conditions';

type NebuaPass = Pass<KubeObject & Reports<NebuaConditions>>;

export function stallOnProblem(pass: NebuaPass, { path, message }: FieldProblem): Outcome {
  return stall(pass, 'InvalidSpec', `${formatPath(path)}: ${message}`);
}

/** The API server admits a resource with no spec, as a wrong indentation makes one. */
export function stallWithoutSpec(pass: NebuaPass): Outcome {
  return stall(pass, 'InvalidSpec', 'There is no spec. Add one.');
}

/** For a controller's `onError`. */
export function reportFailure(pass: NebuaPass, error: Error): Outcome {
  if (error instanceof ApplyError && error.isFinal) return stall(pass, 'InvalidSpec', error.message);
  setReady(pass, false, 'ReconcileFailed', error.message);
  return retry(error.message);
}
