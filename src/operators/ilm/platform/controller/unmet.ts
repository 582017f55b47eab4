import { connectionsNeeded, maxConnectionsOf } from '../database/pools';
import type { Cluster } from '../database/existing';
import { hasPooler } from '../features';
import { distributionChange } from '../database/image';
import { clusterImage } from '../render/database';
import { scrapingWarnings } from '../scraping';
import type { Waiting } from './gates';
import type { Run } from './run';

/** What the spec asks for and cannot have, while the rest of the Platform goes on. */

export function reportUnmet(run: Run): void {
  const { platform, facts, rendered } = run;
  const refused = rendered.database.length > 0 ? clusterImage(platform.spec, facts.database).refused : undefined;
  reportWhile(run, 'DatabaseImageBlocked', refused && distributionChange(refused));
  reportWhile(run, 'DatabaseUndersized', tooFewConnections(run));
  const message = scrapingWarnings(platform.spec, facts.version).join(' ');
  reportWhile(run, 'MetricsNotServed', message ? { reason: 'NoMetricsEndpoint', message } : undefined);
}

/** A condition that is True for as long as there is a cause, and absent otherwise. */
export function reportWhile({ pass }: Run, type: string, cause: Waiting | undefined): void {
  if (!cause) return pass.removeCondition(type);
  pass.setCondition({ type, status: true, ...cause });
  pass.event('Warning', cause.reason, cause.message);
}

function tooFewConnections({ platform: { spec }, rendered }: Run): Waiting | undefined {
  const [cluster] = rendered.database as Cluster[];
  if (!cluster || hasPooler(spec) || connectionsNeeded(spec) <= maxConnectionsOf(cluster)) return undefined;
  const message =
    `The clients may open ${connectionsNeeded(spec)} connections, and PostgreSQL allows ${maxConnectionsOf(cluster)}. ` +
    `Turn spec.database.pgBouncer on, or set postgresql.parameters.max_connections to "${connectionsNeeded(spec, 1)}" ` +
    'in spec.database.managed.overrides.spec, which restarts the database.';
  return { reason: 'TooFewConnections', message };
}
