import { Refusal } from '../../../core/refusal';
import type { SyncedReason } from '../conditions';

/** Why a resource is not in sync with Forge. */
export class SyncRefusal extends Refusal<SyncedReason> {}

const MOST_LISTED = 10;

/** Joins items for a message, and only counts those past the first few. */
export function firstFew(items: readonly string[], separator: string): string {
  const rest = items.length > MOST_LISTED ? ` and ${items.length - MOST_LISTED} more` : '';
  return items.slice(0, MOST_LISTED).join(separator) + rest;
}
