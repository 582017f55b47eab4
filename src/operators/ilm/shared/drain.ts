import type { PodDisruptionBudget } from './schema';

/** Whether the user's own figures allow no eviction at all. Kubernetes rounds both percentages up. */
export function blocksDrain(budget: PodDisruptionBudget | undefined, pods: number): boolean {
  const countOf = (given: number | string): number =>
    typeof given === 'number' ? given : Math.ceil((parseFloat(given) * pods) / 100);
  if (!budget?.enabled || pods === 0) return false;
  const { minAvailable, maxUnavailable = 1 } = budget;
  return minAvailable === undefined ? countOf(maxUnavailable) === 0 : countOf(minAvailable) >= pods;
}

export function drainWarnings(field: string, budget: PodDisruptionBudget | undefined, pods: number): string[] {
  const warning = `${field} lets no pod be evicted, so the drain of its node never ends. Loosen it, or add a replica.`;
  return blocksDrain(budget, pods) ? [warning] : [];
}
