import { isJsonObject, type JsonObject } from '../../core/json';

/** What a JWT claims; nothing where it cannot be read. Its signature is not checked. */
export function claimsOf(token: string): JsonObject {
  try {
    const claims: unknown = JSON.parse(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
    return isJsonObject(claims) ? claims : {};
  } catch {
    return {};
  }
}
