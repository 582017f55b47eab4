import { parseReference } from '../../../core/image-reference';
import { CNPG_CLUSTER, KEYCLOAK, RABBITMQ_CLUSTER } from '../../../core/foreign-types';
import type { JsonObject } from '../../../core/json';
import type { KubeObject } from '../../../core/objects';
import type { Infrastructure } from './features';
import type { PlatformVersion } from './versions';

export type Engine = KubeObject & { spec?: JsonObject };

/** `object` is how `nameOf` calls it. `keepsData` says that its major upgrades rewrite the database. */
export const ENGINES = {
  database: {
    name: 'PostgreSQL',
    type: CNPG_CLUSTER,
    object: 'database',
    condition: 'DatabaseUpgradeBlocked',
    imageField: 'imageName',
    keepsData: true,
  },
  messaging: {
    name: 'RabbitMQ',
    type: RABBITMQ_CLUSTER,
    object: 'broker',
    condition: 'MessagingUpgradeBlocked',
    imageField: 'image',
    keepsData: false,
  },
  keycloak: {
    name: 'Keycloak',
    type: KEYCLOAK,
    object: 'keycloak',
    condition: 'KeycloakUpgradeBlocked',
    imageField: 'image',
    keepsData: true,
  },
} as const satisfies Record<Infrastructure, object>;

/** The fields that keep an engine on the image that it has. */
export function imageSettings(part: Infrastructure, { spec = {} }: Engine): Engine['spec'] {
  const { imageField } = ENGINES[part];
  // Keycloak's stock image starts only with the startOptimized that came with it.
  return { [imageField]: spec[imageField], ...('startOptimized' in spec && { startOptimized: spec.startOptimized }) };
}

export function majorOf(image: unknown): number {
  return Number(/^v?(\d+)/.exec(parseReference(String(image)).tag ?? '')?.[1]);
}

/** The `MAJOR.MINOR` that an image's tag starts with. */
export function seriesOf(image: unknown): string | undefined {
  return /^v?(\d+\.\d+)/.exec(parseReference(String(image)).tag ?? '')?.[1];
}

/** The majors of a move between images, if it is a major upgrade. `tested` stands for an image that is not named. */
export function majorUpgrade(
  running: unknown,
  wanted: unknown,
  tested: string,
): { from: number; to: number } | undefined {
  const [from, to] = [majorOf(running), majorOf(wanted ?? `:${tested}`)];
  return to > from ? { from, to } : undefined;
}

export function majorUpgradeOf(
  part: Infrastructure,
  live: Engine | undefined,
  wanted: Engine,
  version: PlatformVersion,
): ReturnType<typeof majorUpgrade> {
  const { imageField } = ENGINES[part];
  return majorUpgrade(live?.spec?.[imageField], wanted.spec?.[imageField], version.tested[part]);
}
