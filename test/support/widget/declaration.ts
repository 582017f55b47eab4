import type { ControllerDeclaration } from '../../../src/core/operator/access';
import { CONFIG_MAP, DEPLOYMENT, SECRET, SERVICE, SERVICE_ACCOUNT } from '../../../src/core/builtin-types';
import { resourceType } from '../../../src/core/objects';

export const WIDGET = resourceType<any>('test.keelson.dev/v1', 'Widget', 'widgets');
export const GADGET = resourceType<any>('optional.keelson.dev/v1', 'Gadget', 'gadgets');

export const identity = {
  name: 'widget',
  manager: 'widget-operator',
  lease: 'widget-operator',
  settings: { greeting: { type: 'string', env: 'GREETING', description: 'Goes into each status.' } },
} as const;

export const declaration: ControllerDeclaration<any> = {
  name: 'widget',
  serves: { type: WIDGET },
  owns: [
    { type: DEPLOYMENT },
    { type: SERVICE },
    { type: SECRET },
    { type: CONFIG_MAP },
    { type: SERVICE_ACCOUNT, labelSelector: 'app.kubernetes.io/managed-by=widget-operator' },
  ],
  reads: [{ type: GADGET, optional: true }],
};
