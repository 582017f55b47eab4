import { DEPLOYMENT, STATEFUL_SET } from '../../core/builtin-types';
import type { KubeObject } from '../../core/objects';
import type { KubeClient } from '../../kube/client';
import type { Informer } from '../../kube/informer';
import { PRUNE_GUARD } from '../../kube/ssa/prune-guard';
import { OWNER } from '../../kube/ssa/stamp';
import { storeKey, type Change } from '../../kube/store';
import { isCrdTerminating } from '../../kube/terminating';
import { BY_NAMESPACE } from '../cache/subscriptions';
import { kindId } from '../cache/watch-plan';

/** The API server updates discovery while it deletes a CRD's resources, not before. This gives discovery a lead. */
const SETTLE_MS = 250;
const WORKLOADS = [DEPLOYMENT, STATEFUL_SET].map(kindId);

/** Follows the deletions of one kind, to tell those that must destroy nothing. */
export class Deletions {
  /**
   * By store key. The finalizer `orphan` is remembered, because the garbage collector removes it within moments, often
   * before a pass has seen it.
   */
  private readonly seen = new Map<string, { uid?: string; at: number; isOrphaning: boolean }>();
  private readonly workloads: readonly Informer[];

  constructor(
    private readonly client: KubeClient,
    private readonly served: Informer,
    owned: readonly Informer[],
  ) {
    this.workloads = owned.filter(({ spec }) => WORKLOADS.includes(kindId(spec.type)));
    served.store.onChange((change) => this.note(change));
  }

  /** How long to wait before the first pass over a deletion. */
  settlingMs(key: string): number {
    const at = this.seen.get(key)?.at;
    return at === undefined ? 0 : at + SETTLE_MS - performance.now();
  }

  /** Why nothing behind this terminating object may be destroyed, if that is so. */
  async reasonToKeep(object: KubeObject): Promise<string | undefined> {
    const isTerminating = await isCrdTerminating(this.client, this.served.spec.type);
    if (isTerminating) return 'Its CRD is being deleted';
    const isOrphaning = this.seen.get(storeKey(object.metadata))?.isOrphaning || this.hasOrphans(object);
    return isOrphaning ? 'It was deleted with --cascade=orphan' : undefined;
  }

  private note({ before, after }: Change): void {
    const key = storeKey((after ?? before)!.metadata);
    if (!after?.metadata.deletionTimestamp) return void this.seen.delete(key);
    const { uid, finalizers = [] } = after.metadata;
    const earlier = this.seen.get(key);
    const deletion = earlier && earlier.uid === uid ? earlier : { uid, at: performance.now(), isOrphaning: false };
    deletion.isOrphaning ||= finalizers.includes('orphan');
    this.seen.set(key, deletion);
  }

  /**
   * The only trace of an orphaning that happened while no operator ran: a workload that has lost its owner reference.
   * One that never had any carries the prune guard.
   */
  private hasOrphans({ kind, metadata: { name, namespace } }: KubeObject): boolean {
    return this.workloads
      .flatMap(({ store }) => (namespace ? store.lookup(BY_NAMESPACE, namespace) : store.all()))
      .some(
        ({ metadata: { annotations = {}, ownerReferences } }) =>
          annotations[OWNER] === `${kind}/${name}` &&
          !ownerReferences?.length &&
          !Object.keys(PRUNE_GUARD).every((guard) => guard in annotations),
      );
  }
}
