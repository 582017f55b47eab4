import { formatPath } from '../../../core/json';
import type { KubeObject } from '../../../core/objects';
import type { FieldProblem } from '../../../definition/kind';
import { ApplyError } from '../../../runtime/pass/errors';
import { type Outcome, retry } from '../../../runtime/pass/outcome';
import type { Pass } from '../../../runtime/pass/pass';
import { setReady, stall } from '../../../runtime/pass/readiness';

export function stallOnProblem<T extends KubeObject>(pass: Pass<T>, { path, message }: FieldProblem): Outcome {
  return stall(pass, 'InvalidSpec', `${formatPath(path)}: ${message}`);
}

/** The API server admits a resource with no spec, as a wrong indentation makes one. */
export function stallWithoutSpec<T extends KubeObject>(pass: Pass<T>): Outcome {
  return stall(pass, 'InvalidSpec', 'There is no spec. Add one.');
}

/** For a controller's `onError`. */
export function reportFailure<T extends KubeObject>(pass: Pass<T>, error: Error): Outcome {
  if (error instanceof ApplyError && error.isFinal) return stall(pass, 'InvalidSpec', error.message);
  setReady(pass, false, 'ReconcileFailed', error.message);
  return retry(error.message);
}
