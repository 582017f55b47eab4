import { text } from 'node:stream/consumers';
import type { ResourceType } from '../core/objects';
import { pause } from '../core/backoff';
import type { KubeClient } from './client';
import { isApiError, isTransient } from './errors';

interface Discovery {
  items: { metadata: { name: string }; versions?: { version: string; resources?: { resource: string }[] }[] }[];
}

const POLL_MS = 1000;
const ACCEPT = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join(',');

/**
 * Waits for kinds to be installed. Watching CRDs would need cluster-wide rights, so it asks discovery, which is open
 * to every account: one conditional request a second however many kinds are missing, and none while none is.
 */
export class ServedKinds {
  private served = new Set<string>();
  private etag?: string;
  private nextPoll?: Promise<void>;

  constructor(private readonly client: KubeClient) {}

  async arrival({ group, version, plural }: ResourceType, signal: AbortSignal): Promise<void> {
    do {
      await (this.nextPoll ??= this.poll(signal).finally(() => (this.nextPoll = undefined)));
    } while (!signal.aborted && !this.served.has(`${group}/${version}/${plural}`));
  }

  private async poll(signal: AbortSignal): Promise<void> {
    await pause(POLL_MS, signal);
    try {
      const headers = { accept: ACCEPT, ...(this.etag && { 'if-none-match': this.etag }) };
      const response = await this.client.stream({ path: '/apis', headers, signal });
      const { items } = JSON.parse(await text(response)) as Discovery;
      this.served = new Set(
        items.flatMap(({ metadata, versions = [] }) =>
          versions.flatMap(({ version, resources = [] }) =>
            resources.map(({ resource }) => `${metadata.name}/${version}/${resource}`),
          ),
        ),
      );
      this.etag = response.headers.etag;
    } catch (error) {
      // The watches report an outage, with back-off; every missing kind would repeat that each second.
      if (!isApiError(error, 304) && !isTransient(error)) throw error;
    }
  }
}
