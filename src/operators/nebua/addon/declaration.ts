import type { ControllerDeclaration } from '../../../core/operator/access';
import { CONFIG_MAP, SERVICE_ACCOUNT } from '../../../core/builtin-types';
import { resourceType } from '../../../core/objects';
import { API_VERSION } from '../identity';
import type { NebuaAddon } from './schema';

export const ADDON = resourceType<NebuaAddon>(API_VERSION, 'NebuaAddon', 'nebuaaddons', 'Cluster');

export const ADDON_LABEL = 'platform.nebua.io/addon';

export const addonDeclaration: ControllerDeclaration<NebuaAddon> = {
  name: 'nebuaaddon',
  serves: { type: ADDON, optional: true },
  reads: [
    { type: CONFIG_MAP, scope: 'operator' },
    { type: SERVICE_ACCOUNT, scope: 'operator' },
  ],
  // The operator itself has no right to anything that an add-on holds.
  calls: [{ type: SERVICE_ACCOUNT, scope: 'operator', verbs: ['impersonate'] }],
};
