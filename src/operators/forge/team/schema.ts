import type { z } from 'zod';
import type { CustomResource } from '../../../core/objects';
import { names, organization, syncedSpec, type syncedStatus } from '../sync/kind';

export const teamSpec = syncedSpec.extend({
  organization,
  users: names('The usernames of all its members. Others are removed; users are never created.'),
});

export type Team = CustomResource<z.output<typeof teamSpec>, z.output<typeof syncedStatus>>;
