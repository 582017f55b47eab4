import { ORGANIZATION } from '../declarations';
import { optionalId } from '../sync/lookup';
import type { Mapping } from '../sync/mapping';
import { refuseWhileOccupied } from './contents';
import type { Organization } from './schema';

export const organizationMapping: Mapping<Organization> = {
  type: ORGANIZATION,
  collection: 'organizations',
  references: () => ({}),
  checkDeletion: refuseWhileOccupied,
  desire: async ({ api, resource: { spec } }) => ({
    scope: {},
    fields: {
      max_hosts: spec.maxHosts,
      default_environment: await optionalId(api, 'execution_environments', spec.defaultEnvironment, {}),
    },
  }),
};
