import type { OperatorIdentity } from '../../core/operator/identity';

export const API_VERSION = 'otilm.com/v1alpha1';
export const DEFAULT_NAMESPACE = 'ilm-operator-system';

/**
 * These are the original operator's field manager and Lease, so that the two never lead at once and field ownership is
 * kept.
 */
export const identity = {
  name: 'ilm',
  manager: 'ilm-operator',
  lease: 'af2ba91e.otilm.com',
  settings: {},
} as const satisfies OperatorIdentity;
