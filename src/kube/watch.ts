import type { Status } from 'kubernetes-types/meta/v1';
import type { KubeObject, ResourceType } from '../core/objects';
import type { KubeClient, ListOptions } from './client';
import { ApiError, ConnectionError } from './errors';
import { collectionPath } from './paths';

export interface WatchEvent {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  readonly object: KubeObject;
}

export interface WatchOptions extends ListOptions {
  readonly resourceVersion: string;
  /** The server is asked to end the watch by then, so one that stays silent for longer is dead. */
  readonly timeoutSeconds: number;
  /** Called once the server has accepted the watch. */
  readonly onOpen?: () => void;
}

const METADATA = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1';
/** Several times what etcd can be told to store in one object. */
const MAX_EVENT_MIB = 32;

export class UnreadableEventError extends ConnectionError {}

/** One watch request. It returns when the server ends it, and throws when it breaks, goes silent or has expired. */
export async function watch(
  client: KubeClient,
  type: ResourceType,
  options: WatchOptions,
  onEvent: (event: WatchEvent) => void,
): Promise<void> {
  const { namespace, labelSelector, fieldSelector, resourceVersion, timeoutSeconds, signal } = options;
  const response = await client.stream({
    path: collectionPath(type, namespace),
    query: { watch: true, allowWatchBookmarks: true, labelSelector, fieldSelector, resourceVersion, timeoutSeconds },
    headers: options.metadataOnly ? { accept: METADATA } : {},
    timeoutMs: timeoutSeconds * 1100 + 1000,
    signal,
  });
  options.onOpen?.();
  let unfinished = '';
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    for (const line of lines) {
      const event = parseEvent(line);
      if (event.type === 'ERROR') throw new ApiError(event.object.code ?? 500, event.object);
      onEvent(event);
    }
    if (unfinished.length > MAX_EVENT_MIB * 2 ** 20) {
      throw new UnreadableEventError(`an event is larger than ${MAX_EVENT_MIB} MiB`);
    }
  }
}

function parseEvent(line: string): WatchEvent | { type: 'ERROR'; object: Status } {
  try {
    return JSON.parse(line) as WatchEvent;
  } catch {
    // The parser's own message quotes the text.
    throw new UnreadableEventError('an event is not JSON');
  }
}
