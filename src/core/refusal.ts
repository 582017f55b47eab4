import { UserError } from './errors';

export interface RefusalOptions {
  /** The cause may clear by itself, so the pass is retried. */
  readonly retry?: boolean;
  /** Only a corrected spec or source can fix it, so the resource is reported as stalled. */
  readonly terminal?: boolean;
}

/**
 * Stops a pass, with the reason and message for the resource's conditions. The message holds no secret.
 * Each controller's error handler reports it, and decides from the reason and the options whether to try again.
 * A kind extends it with the reasons of its table, since `instanceof` would lose a type argument.
 */
export abstract class Refusal<Reason extends string> extends UserError {
  override name = 'Refusal';

  constructor(
    readonly reason: Reason,
    message: string,
    readonly options: RefusalOptions = {},
  ) {
    super(message);
  }
}
