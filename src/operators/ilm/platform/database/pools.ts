import type { Cluster } from './existing';
import { hasPooler, isManaged, podRange } from '../features';
import type { PlatformSpec } from '../schema';

/**
 * Fits the clients' pools and PostgreSQL's `max_connections` to each other. Changing that setting restarts the
 * primary, so it is chosen once, for a new Cluster. From then on it is the pooler that adapts.
 */

const POSTGRES_DEFAULT = 100;
/** For superusers, CloudNativePG's probes and metrics, PgBouncer's login queries and a person with psql. */
const RESERVED = 20;
const POOLER_POOL = 100;
/** The most that one pod opens: core's own setting, and the defaults of HikariCP, Npgsql and Keycloak. */
const CLIENT_POOLS = { core: 40, scheduler: 10, auth: 100, keycloak: 100 };

function poolerOf({ database }: PlatformSpec): { instances: number; ownPool?: number } {
  const { instances = 1, parameters = {} } = database.pgBouncer ?? {};
  const { default_pool_size: size, reserve_pool_size: reserve } = parameters;
  const ownPool = (size ?? reserve) && (Number(size) || POOLER_POOL) + (Number(reserve) || 0);
  return { instances, ownPool: ownPool || undefined };
}

/** What the clients may open together, with `extraPods` more of each. */
export function connectionsNeeded(spec: PlatformSpec, extraPods = 0): number {
  const { instances, ownPool = POOLER_POOL } = poolerOf(spec);
  const keycloak = isManaged(spec, 'keycloak') ? spec.keycloak?.managed?.instances : undefined;
  const components = (['core', 'scheduler', 'auth'] as const).map((key) => [
    podRange(spec, key).max,
    CLIENT_POOLS[key],
  ]);
  const clients = hasPooler(spec)
    ? [[instances, ownPool]]
    : [...components, ...(keycloak ? [[keycloak, CLIENT_POOLS.keycloak]] : [])];
  return clients.reduce((sum, [pods, pool]) => sum + (pods! + extraPods) * pool!, RESERVED);
}

/** Our value for the setting. A new Cluster has room for the one more pod of each client that a rollout brings. */
export function maxConnectionsSetting(spec: PlatformSpec, live: Cluster | undefined): string | undefined {
  return live ? live.spec.postgresql?.parameters?.max_connections : String(connectionsNeeded(spec, 1));
}

export function maxConnectionsOf(cluster: Cluster): number {
  return Number(cluster.spec.postgresql?.parameters?.max_connections) || POSTGRES_DEFAULT;
}

/** PgBouncer's settings that keep each of its pods within its share. It reloads them without a restart. */
export function poolSizes(spec: PlatformSpec, cluster: Cluster): Record<string, string> {
  const { instances, ownPool = 0 } = poolerOf(spec);
  const share = Math.max(1, Math.floor((maxConnectionsOf(cluster) - RESERVED) / instances));
  return {
    default_pool_size: String(Math.min(POOLER_POOL, share)),
    ...(ownPool > share && { max_db_connections: String(share) }),
  };
}
