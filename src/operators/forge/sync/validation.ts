import { formatPath } from '../../../core/json';
import type { FieldProblem } from '../../../definition/kind';
import { SyncRefusal } from './refusal';

/** The CRDs, like the original's, admit a resource with no spec. */
export function refuseInvalid<Spec>(spec: Spec | undefined, check?: (spec: Spec) => FieldProblem[]): void {
  const problems = spec ? (check?.(spec) ?? []) : [{ path: ['spec'], message: 'is required' }];
  if (problems.length === 0) return;
  throw new SyncRefusal(
    'InvalidSpec',
    problems.map(({ path, message }) => `${formatPath(path)}: ${message}`).join('\n'),
  );
}
