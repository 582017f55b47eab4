import { drainWarnings } from '../../shared/drain';
import { componentsOf, fieldOf, podRange, settingsOf } from '../features';
import type { Platform } from '../schema';
import { DEFAULT_VERSION } from '../versions';

export function budgetWarnings({ spec }: Platform): string[] {
  return componentsOf(spec, DEFAULT_VERSION).flatMap((key) =>
    drainWarnings(
      `${fieldOf(key)}.podDisruptionBudget`,
      settingsOf(spec, key).podDisruptionBudget,
      podRange(spec, key).min,
    ),
  );
}
