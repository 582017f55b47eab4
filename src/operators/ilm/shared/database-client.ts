import type { PodFields } from './schema';

/** A pod whose value for this label is the name of a Platform's database Cluster may reach that database. */
export const DATABASE_CLIENT_LABEL = 'otilm.com/database-client';

/** The Secret and the Services that CloudNativePG names after a Platform's Cluster. */
const OF_A_DATABASE = /(?<![a-z0-9-])([a-z][a-z0-9-]{0,46}-db)-(?:app|rw|ro|r|pooler)(?![a-z0-9-])/;

/** The label for a pod that is given a managed database's login or address. Most of ILM's connectors store data there. */
export function databaseClientLabel({ secretRefs = [], env = [] }: PodFields): Record<string, string> {
  const mentions = [...secretRefs.map(({ name }) => name), ...env.map(({ value = '' }) => value)];
  const cluster = OF_A_DATABASE.exec(mentions.join(' '))?.[1];
  return cluster ? { [DATABASE_CLIENT_LABEL]: cluster } : {};
}
