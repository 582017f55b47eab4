import { Refusal } from '../../../core/refusal';
import type { SyncedReason } from '../conditions';

/** Why a resource is not in sync with Forge. */
export class SyncRefusal extends Refusal<SyncedReason> {}
