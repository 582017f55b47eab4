import { z } from 'zod';
import type { CustomResource } from '../../../core/objects';
import { commonStatus } from '../../../definition/core-schemas';
import { dateTime } from '../../../definition/schema';
import type { Reports } from '../../../core/conditions';
import { flag, text } from '../sync/kind';
import type { InstanceConditions } from '../conditions';

export const forgeInstanceSpec = z.object({
  url: z.string().describe('The base URL of the backend, without /api/v2.'),
  tokenSecretRef: z
    .object({
      name: z.string().default('').describe('A Secret in this namespace.'),
      key: z.string().describe('The key that holds the token; an empty one means "token".'),
      optional: flag('Part of every Secret selector. Forge always needs a token, so the Secret is waited for anyway.'),
    })
    .describe('Where the bearer token is kept.'),
  hostHeader: text('Replaces the Host header. The TLS server name stays that of the URL.'),
  allowPlainHttp: flag('Sends the token over http:// even to an address outside the cluster.'),
  insecureSkipVerify: flag('Accepts any TLS certificate.'),
});

export const forgeInstanceStatus = z.object({
  ...commonStatus,
  reachable: flag('Whether the last ping was answered. Ready also tells whether the token is good.'),
  serverVersion: text('The version that the backend last reported.'),
  lastChecked: dateTime().optional().describe('When it was last probed, with or without success.'),
});

export type ForgeInstance = CustomResource<z.output<typeof forgeInstanceSpec>, z.output<typeof forgeInstanceStatus>> &
  Reports<InstanceConditions>;
