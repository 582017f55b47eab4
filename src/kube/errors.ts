import type { Status } from 'kubernetes-types/meta/v1';
import { UserError } from '../core/errors';

/** The API server responded with an error status. */
export class ApiError extends UserError {
  override name = 'ApiError';
  /** The API server's reason: `NotFound`, `Conflict`, `Invalid`, ... */
  readonly reason: string;
  readonly details: Status['details'];

  constructor(
    /** The HTTP status. */
    readonly code: number,
    status: Status,
    readonly retryAfterMs?: number,
  ) {
    super(status.message ?? `the API server answered with HTTP ${code}`);
    this.reason = status.reason ?? 'Unknown';
    this.details = status.details;
  }
}

/** No complete response arrived, so a write may or may not have happened. */
export class ConnectionError extends UserError {
  override name = 'ConnectionError';
}

/** Whether it is a refusal by the API server, with one of the codes if any are given. */
export function isApiError(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && (codes.length === 0 || codes.includes(error.code));
}

/** Whether the same request may succeed later without any fix. */
export function isTransient(error: unknown): boolean {
  if (!isApiError(error)) return error instanceof ConnectionError;
  if (isDenial(error) && error.code >= 500) return false;
  return (error.code >= 500 && !isInvalid(error)) || [401, 408, 409, 429].includes(error.code);
}

/** Whether an admission webhook or policy answered, and said no. A webhook chooses the HTTP status itself. */
export function isDenial({ message }: ApiError): boolean {
  return /admission webhook "[^"]*" denied the request|ValidatingAdmissionPolicy '.*' denied request/.test(message);
}

/** Whether the object itself is invalid. A policy denial or a port in use does not count, because those may clear. */
export function isInvalid({ code, message, details }: ApiError): boolean {
  // An apply that does not fit the kind's schema is refused with a 500.
  if (code === 500) return message.includes('failed to create typed patch object');
  return code === 422 && Boolean(details?.causes?.some(({ field }) => field)) && !message.includes('allocate');
}

/** Turns a 404 into `undefined`. */
export async function ifFound<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (isApiError(error, 404)) return undefined;
    throw error;
  }
}
