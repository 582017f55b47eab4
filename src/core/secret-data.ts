import type { Secret } from 'kubernetes-types/core/v1';

/** Text values as a Secret's `data` holds them. */
export function encodeSecretData(values: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([key, text]) => [key, Buffer.from(text).toString('base64')]));
}

/** Moves `stringData` into `data`. The server never stores it, so an apply could neither compare nor remove its keys. */
export function withoutStringData<T extends Pick<Secret, 'data' | 'stringData'>>(secret: T): T {
  const { stringData = {}, ...rest } = secret;
  return { ...rest, data: { ...secret.data, ...encodeSecretData(stringData) } } as T;
}
