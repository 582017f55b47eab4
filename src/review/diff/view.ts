import { CONFIG_MAP, SECRET } from '../../core/builtin-types';
import { mergePatch } from '../../core/json';
import { isOfType, type KubeObject, type ResourceType } from '../../core/objects';
import type { Cached, View } from '../../core/operator/view';
import type { KubeClient } from '../../kube/client';
import { ifFound } from '../../kube/errors';
import { kindId } from '../../runtime/cache/watch-plan';

/** The objects of some kinds in one namespace, or in all. A kind that the cluster lacks has no entry. */
export type Snapshot = ReadonlyMap<string, readonly KubeObject[]>;

export async function takeSnapshot(
  client: KubeClient,
  types: readonly ResourceType[],
  namespace?: string,
): Promise<Snapshot> {
  const entries = types.map(async (type) => {
    const metadataOnly = [SECRET, CONFIG_MAP].map(kindId).includes(kindId(type));
    const objects = await ifFound(client.list(type, { namespace, metadataOnly }));
    return objects ? [[kindId(type), objects] as const] : [];
  });
  return new Map((await Promise.all(entries)).flat());
}

/** The cluster as it will be once the peers, such as a changed Secret in the same file, are applied too. */
export function viewOf<Resource extends KubeObject>(
  client: KubeClient,
  object: Resource,
  snapshot: Snapshot,
  peers: readonly KubeObject[],
): View<Resource> {
  const { namespace } = object.metadata;
  const list = <T extends KubeObject>(type: ResourceType<T>) => [...(snapshot.get(kindId(type)) ?? [])] as Cached<T>[];
  return {
    object,
    list,
    get: (type, name) => list(type).find(({ metadata }) => metadata.name === name),
    isServed: (type) => snapshot.has(kindId(type)),
    async read<T extends KubeObject>(type: ResourceType<T>, name: string) {
      const live = await client.find(type, { name, namespace });
      const peer = peers.find(
        (each) => isOfType(each, type) && each.metadata.name === name && each.metadata.namespace === namespace,
      );
      // Checksums are keyed with the uid, which only the live object has.
      return peer ? (mergePatch(peer, { metadata: { uid: live?.metadata.uid ?? '' } }) as T) : live;
    },
  };
}
