import type { Cluster } from '../database/existing';
import { connectionsNeeded, maxConnectionsOf } from '../database/pools';
import { hasPooler } from '../features';
import { scrapingWarnings } from '../scraping';
import { type Cause, type Report, reportWhile } from '../status/report';
import type { PlatformState } from './observation';

/** Settings that are applied, and will not work as the user expects. */
export function warningReports(state: PlatformState): Report[] {
  const message = scrapingWarnings(state.platform.spec, state.facts.version).join(' ');
  return [
    reportWhile('DatabaseUndersized', tooFewConnections(state)),
    reportWhile('MetricsNotServed', message ? { reason: 'NoMetricsEndpoint', message } : undefined),
  ];
}

function tooFewConnections({ platform: { spec }, rendered }: PlatformState): Cause | undefined {
  const [cluster] = rendered.database as Cluster[];
  if (!cluster || hasPooler(spec) || connectionsNeeded(spec) <= maxConnectionsOf(cluster)) return undefined;
  const message =
    `The clients may open ${connectionsNeeded(spec)} connections, and PostgreSQL allows ${maxConnectionsOf(cluster)}. ` +
    `Turn spec.database.pgBouncer on, or set postgresql.parameters.max_connections to "${connectionsNeeded(spec, 1)}" ` +
    'in spec.database.managed.overrides.spec, which restarts the database.';
  return { reason: 'TooFewConnections', message };
}
