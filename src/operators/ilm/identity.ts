import type { OperatorIdentity } from '../../core/operator/identity';

export const API_VERSION = 'otilm.com/v1alpha1';
export const DEFAULT_NAMESPACE = 'ilm-operator-system';

/** The original operator's manager and Lease, so that the two never lead at once and fields change no hands. */
export const identity = {
  name: 'ilm',
  manager: 'ilm-operator',
  lease: 'af2ba91e.otilm.com',
  settings: {},
} as const satisfies OperatorIdentity;
