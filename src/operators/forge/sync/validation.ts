import { Refusal } from '../../../core/refusal';
import { formatPath } from '../../../core/json';
import type { FieldProblem } from '../../../definition/kind';

/** The CRDs, like the original's, admit a resource with no spec. */
export function refuseInvalid<Spec>(spec: Spec | undefined, check?: (spec: Spec) => FieldProblem[]): void {
  const problems = spec ? (check?.(spec) ?? []) : [{ path: ['spec'], message: 'is required' }];
  if (problems.length === 0) return;
  throw new Refusal('InvalidSpec', problems.map(({ path, message }) => `${formatPath(path)}: ${message}`).join('\n'));
}
