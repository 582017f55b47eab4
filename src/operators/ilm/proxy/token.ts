import { claimsOf } from '../../shared/jwt';

/** When a JWT expires, if it can be read and says so. Its signature is the proxy's business. */
export function tokenExpiry(token: string): Date | undefined {
  const { exp } = claimsOf(token);
  const expiry = new Date(typeof exp === 'number' && exp > 0 ? exp * 1000 : NaN);
  return Number.isNaN(expiry.getTime()) ? undefined : expiry;
}
