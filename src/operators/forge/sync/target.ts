import type { Pass } from '../../../runtime/pass/pass';
import type { ForgeApi } from '../backend/api';
import type { Claims } from '../ownership/claims';
import { stored } from './fields';
import type { SyncedResource } from './kind';
import type { Mapping } from './mapping';

/** One resource and the backend that it is routed to. */
export interface Target {
  readonly pass: Pass<SyncedResource>;
  readonly mapping: Mapping;
  readonly claims: Claims;
  readonly api: ForgeApi;
  /** The backend's identity. */
  readonly backend: string;
}

export function forgeName({ metadata, spec }: SyncedResource): string {
  return stored(spec?.name) || metadata.name;
}
