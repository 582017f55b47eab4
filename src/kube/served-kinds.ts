import { text } from 'node:stream/consumers';
import type { ResourceType } from '../core/objects';
import { pause } from '../core/backoff';
import type { KubeClient } from './client';
import { isApiError, isTransient } from './errors';
import type { Api } from './paths';

interface Discovery {
  items: {
    metadata: { name: string };
    versions?: { version: string; freshness?: string; resources?: { resource: string }[] }[];
  }[];
}

export type Presence = 'served' | 'absent' | 'unknown';

const POLL_MS = 1000;
const ACCEPT = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join(',');

/**
 * Tells which kinds are installed. Watching CRDs would need cluster-wide rights, so it asks discovery, which is open
 * to every account: one conditional request a second however many kinds are missing, and none while none is.
 */
export class ServedKinds {
  /** By API version. A stale one belongs to an aggregated server that does not answer. */
  private versions?: Map<string, { plurals: string[]; isStale: boolean }>;
  private etag?: string;
  private nextPoll?: Promise<void>;
  private request?: Promise<void>;

  constructor(private readonly client: KubeClient) {}

  async arrival(type: ResourceType, signal: AbortSignal): Promise<void> {
    do {
      await (this.nextPoll ??= this.poll(signal).finally(() => (this.nextPoll = undefined)));
    } while (!signal.aborted && this.lookUp(type) !== 'served');
  }

  /** Asks the server now. A 404 alone proves nothing, because a proxy in front of the server can give one too. */
  async presenceOf(api: Api, signal?: AbortSignal): Promise<Presence> {
    // Every cluster has the core group, which `/apis` never lists.
    if (!api.apiVersion.includes('/')) return 'served';
    try {
      await this.refresh(signal);
      return this.lookUp(api);
    } catch {
      return 'unknown';
    }
  }

  private lookUp({ apiVersion, plural }: Api): Presence {
    const version = this.versions?.get(apiVersion);
    if (version && (!plural || version.plurals.includes(plural))) return 'served';
    return !this.versions || version?.isStale ? 'unknown' : 'absent';
  }

  private async poll(signal: AbortSignal): Promise<void> {
    await pause(POLL_MS, signal);
    try {
      await this.refresh(signal);
    } catch (error) {
      // The watches report an outage, with back-off; every missing kind would repeat that each second.
      if (!isTransient(error)) throw error;
    }
  }

  private refresh(signal?: AbortSignal): Promise<void> {
    return (this.request ??= this.fetch(signal).finally(() => (this.request = undefined)));
  }

  private async fetch(signal?: AbortSignal): Promise<void> {
    try {
      const headers = { accept: ACCEPT, ...(this.etag && { 'if-none-match': this.etag }) };
      const response = await this.client.stream({ path: '/apis', headers, signal });
      const { items } = JSON.parse(await text(response)) as Discovery;
      this.versions = new Map(
        items.flatMap(({ metadata, versions = [] }) =>
          versions.map(({ version, freshness, resources = [] }) => [
            `${metadata.name}/${version}`,
            { plurals: resources.map(({ resource }) => resource), isStale: freshness === 'Stale' },
          ]),
        ),
      );
      this.etag = response.headers.etag;
    } catch (error) {
      if (!isApiError(error, 304)) throw error;
    }
  }
}
