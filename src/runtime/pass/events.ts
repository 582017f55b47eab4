import { EVENT } from '../../core/builtin-types';
import { sha256Of } from '../../core/digest';
import { messageOf } from '../../core/errors';
import type { KubeObject } from '../../core/objects';
import { isApiError } from '../../kube/errors';
import { timestamp } from '../../core/time';
import { conditionsOf } from './conditions';
import type { PassDependencies } from './dependencies';

export interface EventNote {
  readonly type: 'Normal' | 'Warning';
  readonly reason: string;
  readonly message: string;
}

const MAX_MESSAGE_LENGTH = 1024;

/** The same for the same object and occasion. */
export function eventName({ metadata }: KubeObject, occasion: unknown): string {
  const hash = sha256Of(JSON.stringify([metadata.uid, occasion]));
  return `${metadata.name.slice(0, 200).replace(/[^a-z0-9]+$/, '')}.${hash.slice(0, 16)}`;
}

/** The Events of one pass. An Event's name is a hash of what it says, so the cluster never holds it twice. */
export class Events {
  /** The names of those that this pass has dealt with. */
  readonly emitted = new Set<string>();
  private pending: EventNote[] = [];

  constructor(
    private readonly dependencies: PassDependencies,
    private readonly saidByLastPass: ReadonlySet<string> | undefined,
  ) {}

  add(note: EventNote): void {
    this.pending.push(note);
  }

  discard(): void {
    this.pending = [];
  }

  /** Events are best effort: a failure to send one is logged, and does not fail the pass. */
  async flush(object: KubeObject, statusChanged: boolean): Promise<void> {
    for (const note of this.pending.splice(0)) {
      const name = eventName(object, note);
      try {
        if (!this.emitted.has(name) && !this.saidByLastPass?.has(name))
          await this.send(name, note, object, statusChanged);
        this.emitted.add(name);
      } catch (error) {
        this.dependencies.log.warn(`Could not record the Event ${note.reason}`, { error: messageOf(error) });
      }
    }
  }

  private async send(name: string, note: EventNote, object: KubeObject, statusChanged: boolean): Promise<void> {
    const { client, manager, now } = this.dependencies;
    const { apiVersion, kind, metadata } = object;
    const key = { name, namespace: metadata.namespace ?? 'default' };
    if (!statusChanged) {
      // An earlier process may have sent this Event. A condition shows that even after the Event has expired.
      const conditions = conditionsOf((object as { status?: unknown }).status);
      const isStanding = !this.saidByLastPass && conditions.some(({ reason }) => reason === note.reason);
      if (isStanding || (await client.find(EVENT, key))) return;
    }
    const time = timestamp(now);
    try {
      await client.create(EVENT, {
        apiVersion: 'v1',
        kind: 'Event',
        metadata: key,
        involvedObject: { apiVersion, kind, name: metadata.name, namespace: metadata.namespace, uid: metadata.uid },
        ...note,
        message: note.message.slice(0, MAX_MESSAGE_LENGTH),
        source: { component: manager },
        reportingComponent: manager,
        firstTimestamp: time,
        lastTimestamp: time,
        count: 1,
      });
    } catch (error) {
      if (!isApiError(error, 409)) throw error;
      const { count = 1 } = await client.get(EVENT, key);
      await client.patch(EVENT, key, { count: count + 1, lastTimestamp: time });
    }
  }
}
