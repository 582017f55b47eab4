import { z } from 'zod';
import { conditionColumn, READY_OR_STALLED } from '../../../core/conditions';
import type { CustomResource } from '../../../core/objects';
import { commonStatus } from '../../../definition/core-schemas';
import { defineKind } from '../../../definition/kind';
import { dateTime } from '../../../definition/schema';
import type { Reports } from '../../../core/conditions';
import { FORGE_INSTANCE } from '../declarations';
import { flag, text } from '../sync/kind';
import type { InstanceConditions } from '../conditions';
import { checkInstance, tokenKeyOf } from './spec';

const spec = z.object({
  url: z.string().describe('The base URL of the backend, without /api/v2.'),
  tokenSecretRef: z
    .object({
      name: z.string().default('').describe('A Secret in this namespace.'),
      key: z.string().describe('The key that holds the token; an empty one means "token".'),
      optional: flag('Part of every Secret selector. Forge always needs a token, so the Secret is waited for anyway.'),
    })
    .describe('Where the bearer token is kept.'),
  hostHeader: text('Replaces the Host header. The TLS server name stays that of the URL.'),
  insecureSkipVerify: flag('Accepts any TLS certificate.'),
});

const status = z.object({
  ...commonStatus,
  reachable: flag('Whether the last ping was answered. Ready also tells whether the token is good.'),
  serverVersion: text('The version that the backend last reported.'),
  lastChecked: dateTime().optional().describe('When it was last probed, with or without success.'),
});

export type ForgeInstance = CustomResource<z.output<typeof spec>, z.output<typeof status>> &
  Reports<InstanceConditions>;

export const forgeInstanceKind = defineKind({
  type: FORGE_INSTANCE,
  description: 'A Forge backend, which resources in its namespace choose with spec.forgeInstance.',
  shortNames: ['fi', 'forgeinst'],
  categories: ['forge'],
  spec,
  status,
  columns: [
    { name: 'URL', jsonPath: '.spec.url' },
    { name: 'Reachable', type: 'boolean', jsonPath: '.status.reachable' },
    { name: 'Version', jsonPath: '.status.serverVersion' },
    { name: 'Last Checked', type: 'date', jsonPath: '.status.lastChecked' },
    conditionColumn('Ready'),
  ],
  readiness: READY_OR_STALLED,
  check: (instance) => checkInstance(instance.spec),
  needs: ({ spec }) => ({
    inputs: [
      { kind: 'Secret', name: spec.tokenSecretRef.name, keys: [tokenKeyOf(spec)], field: 'spec.tokenSecretRef' },
    ],
  }),
  example: { url: 'https://forge.example.com', tokenSecretRef: { name: 'forge-token', key: 'token' } },
});
