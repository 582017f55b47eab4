import type { ControllerDeclaration } from '../../../core/operator/access';
import { DEPLOYMENT, NAMESPACE, NODE } from '../../../core/builtin-types';
import { resourceType } from '../../../core/objects';
import { API_VERSION } from '../identity';
import type { NebuaRemediation } from './schema';

export const REMEDIATION = resourceType<NebuaRemediation>(
  API_VERSION,
  'NebuaRemediation',
  'nebuaremediations',
  'Cluster',
);

export const remediationDeclaration: ControllerDeclaration<NebuaRemediation> = {
  name: 'nebuaremediation',
  serves: { type: REMEDIATION, optional: true },
  calls: [DEPLOYMENT, NODE, NAMESPACE].map((type) => ({ type, verbs: ['get', 'patch'] })),
};
