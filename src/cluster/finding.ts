import type { Verdict } from '../core/health';

/**
 * `unknown` means that the caller lacks permission, or that the check is inconclusive. It fails a wait unless `blocks`
 * is false.
 */
export type Finding = Verdict | { readonly state: 'unknown'; readonly cause: string; readonly blocks?: false };
