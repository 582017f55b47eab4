/** A failure that the user can fix. Commands print only its message, with no stack trace. */
export class UserError extends Error {
  override name = 'UserError';
}

/** A wrong call of a command, which exits with code 2. */
export class UsageError extends UserError {
  override name = 'UsageError';
}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | undefined)?.message ?? String(error);
}
