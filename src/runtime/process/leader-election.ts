import type { Lease, LeaseSpec } from 'kubernetes-types/coordination/v1';
import { LEASE } from '../../core/builtin-types';
import { messageOf } from '../../core/errors';
import type { Wire } from '../../core/objects';
import { pause } from '../../core/backoff';
import type { KubeClient } from '../../kube/client';
import { ifFound, isApiError } from '../../kube/errors';
import { collectionPath, objectPath, type ObjectKey } from '../../kube/paths';
import type { Logger } from './log';

export interface LeaderElectionOptions {
  readonly client: KubeClient;
  readonly lease: ObjectKey;
  readonly holder: string;
  readonly durationSeconds: number;
  readonly log: Logger;
  onChange(leading: boolean): void;
}

/** Elects one replica on a Lease, in the way that client-go does, so a Go operator on the same Lease is respected. */
export class LeaderElection {
  private lease?: Wire<Lease>;
  /** When the Lease was last seen to change. Its own times come from other machines' clocks, and are not trusted. */
  private changedAt = 0;
  private leadsUntil = 0;
  private announced = false;

  constructor(private readonly options: LeaderElectionOptions) {}

  /** Ends well before another replica may take over, also if this process was frozen meanwhile. */
  get isLeading(): boolean {
    return performance.now() < this.leadsUntil;
  }

  /** Campaigns and renews until the signal is aborted, and then gives the Lease up. */
  async run(signal: AbortSignal): Promise<void> {
    const { durationSeconds, log } = this.options;
    while (!signal.aborted) {
      try {
        await this.campaign();
      } catch (error) {
        if (!isApiError(error, 409)) log.warn('Could not read or renew the Lease', { error: messageOf(error) });
      }
      this.announce();
      await pause((durationSeconds * 1000 * 2) / 15, signal);
      this.announce();
    }
    this.leadsUntil = 0;
    await this.release().catch((error: unknown) =>
      log.warn('Could not release the Lease', { error: messageOf(error) }),
    );
  }

  private async campaign(): Promise<void> {
    const { holder, durationSeconds } = this.options;
    await this.observe();
    const spec = this.lease?.spec ?? {};
    const isOurs = spec.holderIdentity === holder;
    if (!isOurs) this.leadsUntil = 0;
    const hasLapsed = performance.now() - this.changedAt > (spec.leaseDurationSeconds ?? durationSeconds) * 1000;
    if (spec.holderIdentity && !isOurs && !hasLapsed) return;

    const began = performance.now();
    const now = microTime();
    const takeOver = { acquireTime: now, leaseTransitions: this.lease ? (spec.leaseTransitions ?? 0) + 1 : 0 };
    await this.write({
      ...spec,
      ...(!isOurs && takeOver),
      holderIdentity: holder,
      leaseDurationSeconds: durationSeconds,
      renewTime: now,
    });
    // A term that ran out during the request ends before the next begins, so that no pass spans both.
    this.announce();
    this.leadsUntil = began + (durationSeconds * 1000 * 2) / 3;
  }

  private async observe(): Promise<void> {
    const lease = await ifFound(this.request('GET', objectPath(LEASE, this.options.lease)));
    if (lease?.metadata.resourceVersion !== this.lease?.metadata.resourceVersion) this.changedAt = performance.now();
    this.lease = lease;
  }

  private async release(): Promise<void> {
    if (this.lease?.spec?.holderIdentity !== this.options.holder) return;
    await this.write({ ...this.lease.spec, holderIdentity: '', leaseDurationSeconds: 1, renewTime: microTime() });
  }

  private async write(spec: LeaseSpec): Promise<void> {
    const { lease: key } = this.options;
    this.lease = this.lease
      ? await this.request('PUT', objectPath(LEASE, key), { ...this.lease, spec })
      : await this.request('POST', collectionPath(LEASE, key.namespace), { metadata: key, spec });
  }

  /** The request times out early enough to allow one retry within the term. */
  private request(method: string, path: string, body?: object): Promise<Wire<Lease>> {
    const { client, durationSeconds } = this.options;
    return client.request({ method, path, body, timeoutMs: (durationSeconds * 1000) / 3, retries: 0 });
  }

  private announce(): void {
    if (this.announced === this.isLeading) return;
    this.announced = !this.announced;
    this.options.onChange(this.announced);
  }
}

function microTime(): string {
  return new Date().toISOString().replace('Z', '000Z');
}
