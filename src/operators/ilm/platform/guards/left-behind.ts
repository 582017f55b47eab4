import { RABBITMQ_VHOST } from '../../../../core/foreign-types';
import type { KubeObject } from '../../../../core/objects';
import { brokerOf } from '../connections';
import type { PlatformState } from '../decision/observation';
import { INFRASTRUCTURE, isManaged } from '../features';
import { managedObjects } from '../live';
import { MANAGED_KINDS } from '../managed-kinds';
import type { Cause } from '../status/report';

/** What still exists of the parts that were once in use. It is never deleted unasked. */

/** A virtual host of the managed broker that is not in use, and that no migration drains. */
export function virtualHostLeftBehind({ live, platform, path }: PlatformState): Cause | undefined {
  if (!isManaged(platform.spec, 'messaging')) return undefined;
  const used = [path.from, path.to].map((version) => brokerOf(platform, version).vhost);
  if (managedObjects(live, [RABBITMQ_VHOST]).every(({ spec }) => used.includes(spec.name))) return undefined;
  return {
    reason: 'VirtualHostLeftBehind',
    message:
      'The broker keeps a virtual host that is no longer used, and nothing consumes what is queued there. Move those ' +
      'messages or set spec.messaging.virtualHost back, then delete the unused Vhost and its objects.',
  };
}

export function noLongerManaged({ live, platform }: PlatformState): Cause | undefined {
  const left = INFRASTRUCTURE.filter((part) => !isManaged(platform.spec, part))
    .flatMap((part) => MANAGED_KINDS[part].stages.flat().map((type) => managedObjects(live, [type])))
    .filter((objects) => objects.length > 0);
  if (left.length === 0) return undefined;
  const message =
    `No longer managed, and left running with their data: ${left.map(describe).join(', ')}. ` +
    'deletionPolicy does not cover them. Delete them in that order when you are done with them, or set mode back to managed.';
  return { reason: 'NoLongerManaged', message };
}

/** The names of broker topology objects give away the broker's layout. */
function describe(objects: readonly KubeObject[]): string {
  const [{ kind, metadata }] = objects as [KubeObject];
  const isTopology = metadata.labels?.['app.kubernetes.io/component'] === 'messaging-topology';
  return isTopology
    ? `${kind} (${objects.length})`
    : objects.map((object) => `${kind} ${object.metadata.name}`).join(', ');
}
