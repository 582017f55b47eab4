import type { Settings } from './settings';

/** What both an operator's bundle and its definition must agree on. */
export interface OperatorIdentity<S extends Settings = Settings> {
  /** The short name that commands take: `ilm`. */
  readonly name: string;
  /** Its field manager, the source of its Events and the `managed-by` label of what it creates. */
  readonly manager: string;
  /** The Lease on which its replicas elect a leader. */
  readonly lease: string;
  readonly settings: S;
}
