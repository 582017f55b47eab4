import type { ConditionTable } from '../../core/conditions';

export type RuntimeConditions = typeof RUNTIME_CONDITIONS;

/** What the runtime reports on any kind that has conditions. */
export const RUNTIME_CONDITIONS = {
  conditions: {
    Paused: 'The operator leaves the resource alone.',
  },
  reasons: {
    Paused: {
      meaning: 'The annotation `keelson.dev/paused` stops all changes and repairs.',
      remedy: 'Remove the annotation.',
    },
  },
} satisfies ConditionTable;
