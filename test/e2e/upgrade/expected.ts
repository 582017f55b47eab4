/** All that the upgrade from the release may disturb, each with its reason. CHANGELOG.md must tell users of it. */

const inEachPlatform = (workload: string, reason: string) =>
  Object.fromEntries(['quickstart', 'external', 'redundant'].map((scene) => [`${scene}/${workload}`, reason]));

/** The workloads whose pods are replaced. */
export const RESTARTED: Record<string, string> = {
  ...inEachPlatform('api-gateway', 'Kong guards core, and its admin listener is off'),
  ...inEachPlatform('core', 'it has a new start-up hook, and its helper containers have resources'),
  ...inEachPlatform('scheduler', 'its init container has resources'),
  'redundant/auth': "it now trusts the CA of the administrator's issuerRef",
  'proxy/branch-office': 'the checksum of its Secret is now keyed',
  'vault/vault': 'the checksum of its Secret is now keyed',
};

const SINGLE_CORE = 'a single core stops before its successor starts';

/** What may be unavailable for a moment. A Platform with two core pods never is. */
export const INTERRUPTED: Record<string, string> = {
  'Deployment quickstart/core': SINGLE_CORE,
  'Deployment external/core': SINGLE_CORE,
  'Platform quickstart/ilm': SINGLE_CORE,
  'Platform external/ilm': SINGLE_CORE,
};

/** The fields of upstream operators' resources that change. Their pods are not real here, so say what they would do. */
export const RECONFIGURED: Record<string, string> = {
  'Cluster quickstart/ilm-db enablePDB': 'a single instance no longer blocks a drain; no pod changes',
  'Pooler quickstart/ilm-db-pooler pgbouncer': 'the pool now fits max_connections; PgBouncer reloads',
  'Keycloak quickstart/ilm-keycloak networkPolicy': 'it admits only its clients; no pod changes',
};

/** The keys of Secrets that are rewritten. Only a Secret that the operator derives from others may be here. */
export const REWRITTEN: Record<string, string> = {};
