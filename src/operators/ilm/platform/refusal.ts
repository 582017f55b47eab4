import { Refusal as AnyRefusal } from '../../../core/refusal';
import type { PlatformReason } from './conditions';

/** Makes a Platform Degraded, until something that its pass read changes. The message holds no address or secret. */
export class Refusal extends AnyRefusal<PlatformReason> {}
