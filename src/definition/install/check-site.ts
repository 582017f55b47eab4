import { z } from 'zod';
import type { RegistryMapping } from '../../core/operator/site';
import { closed } from '../closed';

const HOST = String.raw`(localhost|[a-z0-9-]+(\.[a-z0-9-]+)+|[a-z0-9-]+(?=:))(:\d+)?`;
const isHost = (text: string): boolean => new RegExp(`^${HOST}$`).test(text);

const mirror = z
  .string()
  .regex(
    new RegExp(`^${HOST}(/[a-z0-9][a-z0-9._-]*)*$`),
    'must be a registry, with or without a path and with no scheme, such as registry.example.com/mirror',
  );

export const registryMapping = closed({
  mirror,
  mirrors: z
    .record(z.string(), mirror)
    .refine(
      (mirrors) => Object.keys(mirrors).every(isHost),
      'each key must be the host of a registry, such as quay.io',
    ),
  pullSecrets: z.array(z.string().regex(/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/, 'must be the name of a Secret')),
} satisfies Record<keyof RegistryMapping, z.ZodType>).partial();
