import { defineReconciler, type Reconciler } from '../../runtime/reconciler';
import { chartController } from './controller';
import type { ChartPlan } from './plan';

/** Replaces main.ts for a chart operator: a generated module calls this with the operator's plan. */
export function chartReconciler({ identity, kinds }: ChartPlan): Reconciler {
  return defineReconciler(
    identity,
    kinds.map((kind) => chartController(kind, process.env)),
  );
}
