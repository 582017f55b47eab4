import { type EarlierInstall, keptOptions } from '../cluster/install/earlier-options';
import type { StoredOptions } from '../cluster/install/stored-options';
import type { JsonObject } from '../core/json';
import type { Operator } from '../definition/operator';

/** Finds the last install of an operator, or without one, of the upstream operators. */
export type FindEarlier = (given: JsonObject, operator?: Operator) => Promise<EarlierInstall | undefined>;

/** Completes what a run was given from the last install, and says what it kept. A null removes an option. */
export function withEarlier(
  earlier: EarlierInstall | undefined,
  given: Omit<StoredOptions, 'time'>,
  operator?: Operator,
): StoredOptions {
  const options = keptOptions(earlier?.options ?? {}, given.options);
  const flags = keptOptions(earlier?.flags ?? {}, given.flags);
  // Values are not printed, since they may be secret.
  const kept = Object.keys({ ...options, ...flags });
  if (kept.length > 0) console.error(`Keeping from the last install: ${kept.join(', ')} (--reset-options drops them)`);
  const reconciler = ['image', 'bundle'].find((key) => key in options);
  if (operator && reconciler && earlier?.version !== operator.version) {
    console.error(
      `warning: the kept ${reconciler} was chosen for ${earlier?.version}; give the one for ${operator.version}`,
    );
  }
  return {
    time: new Date().toISOString(),
    options: { ...options, ...withValues(given.options) },
    flags: { ...flags, ...withValues(given.flags) },
  };
}

export function withValues(options: object): JsonObject {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined && value !== null));
}
