import { Refusal } from '../../../core/refusal';
import type { AddonReason } from '../conditions';

/** Why an add-on cannot be applied or removed. */
export class AddonRefusal extends Refusal<AddonReason> {}
