import { compareText } from '../../../core/json';
import { displayName } from '../../../core/objects';
import type { Index } from '../../../kube/store';
import { defineIndex } from '../../../runtime/controller';
import type { Pass } from '../../../runtime/pass/pass';
import { Semaphore } from '../backend/semaphore';
import { CREDENTIAL, FORGE_INSTANCE, INVENTORY, JOB_TEMPLATE, SCHEDULE } from '../declarations';
import { routeOf } from '../instance/router';
import type { SyncedResource } from './kind';
import type { Mapping } from './mapping';
import { SyncRefusal } from './refusal';

type SyncPass = Pass<SyncedResource>;

/** forge-operator sent these to the default backend alone. */
const NEVER_ROUTED = [CREDENTIAL, INVENTORY, JOB_TEMPLATE, SCHEDULE].map(({ kind }) => kind);

/**
 * forge-operator did not record the backend. Its id is trusted unless the resource may have moved to another backend
 * since.
 */
function keepsItsRoute(pass: SyncPass): boolean {
  const { kind, metadata, spec, status } = pass.object;
  const generation = metadata.generation! - (metadata.deletionTimestamp ? 1 : 0);
  if ((status?.observedGeneration ?? generation) >= generation) return true;
  return !spec.forgeInstance && (NEVER_ROUTED.includes(kind) || pass.list(FORGE_INSTANCE).length === 0);
}

/** Ensures that each object of a collection is managed by only one resource. */
export class Claims {
  private readonly byObject: Index<SyncedResource>;
  private readonly turns = new Map<string, Semaphore>();
  /** Keyed by uid. Helm does not upgrade the original chart's CRDs, and those prune `status.backend`. */
  private readonly dropped = new Map<string, { backend: string; generation?: number }>();

  constructor(mapping: Mapping) {
    this.byObject = defineIndex(mapping.type, (resource) => {
      const { backend = routeOf(resource), forgeId } = resource.status ?? {};
      return forgeId ? [`${backend}#${forgeId}`] : [];
    });
  }

  async record(pass: SyncPass, backend: string, forgeId: number): Promise<void> {
    pass.setStatus({ backend, forgeId, pendingCreate: undefined });
    await pass.checkpoint();
    const { uid, generation } = pass.object.metadata;
    if (pass.status.backend) this.forget(pass);
    else this.dropped.set(uid!, { backend, generation });
  }

  forget({ object }: SyncPass): void {
    this.dropped.delete(object.metadata.uid!);
  }

  /** Whether the status refers to this backend. */
  belongsTo(pass: SyncPass, backend: string): boolean {
    const { metadata, status } = pass.object;
    const origin = status?.backend ?? this.dropped.get(metadata.uid!)?.backend;
    return origin ? origin === backend : keepsItsRoute(pass);
  }

  /**
   * Whether the backend is recorded in the status, as far as the CRD allows. Each edit retries, in case the CRD was
   * upgraded.
   */
  isRecorded({ object: { metadata }, status }: SyncPass, backend: string): boolean {
    if (status.backend) return status.backend === backend;
    const dropped = this.dropped.get(metadata.uid!);
    return dropped?.backend === backend && dropped.generation === metadata.generation;
  }

  /** The other resources whose status holds this id. */
  otherHolders(pass: SyncPass, backend: string, id: number): SyncedResource[] {
    return [backend, routeOf(pass.object)]
      .flatMap((place) => pass.lookup(this.byObject, `${place}#${id}`))
      .filter(({ metadata }) => metadata.uid !== pass.object.metadata.uid);
  }

  /**
   * Throws if another resource manages the object. If both hold its id, which forge-operator allowed, the older one
   * wins.
   */
  refuseIfTaken(pass: SyncPass, backend: string, id: number, { holding }: { holding: boolean }): void {
    const holder = this.otherHolders(pass, backend, id).find((rival) => !holding || compareAge(rival, pass.object) < 0);
    if (!holder) return;
    // Either field would lead back to the other resource's object, even after this one is renamed.
    pass.setStatus({ pendingCreate: undefined, ...(holding && { forgeId: undefined }) });
    const remedy = 'Give this resource another spec.name, or delete it, which leaves the object alone.';
    throw new SyncRefusal('Conflict', `${displayName(holder)} already manages this object (id ${id}). ${remedy}`);
  }

  /** Serializes tasks by name, so that two resources cannot both find the same name free. */
  async withLock<T>(name: string, task: () => Promise<T>): Promise<T> {
    const turn = this.turns.get(name) ?? new Semaphore(1);
    this.turns.set(name, turn);
    try {
      return await turn.use(task);
    } finally {
      if (turn.idle) this.turns.delete(name);
    }
  }
}

function compareAge({ metadata: a }: SyncedResource, { metadata: b }: SyncedResource): number {
  return compareText(a.creationTimestamp!, b.creationTimestamp!) || compareText(a.uid!, b.uid!);
}
