import { displayName, type KubeObject, type ResourceType } from '../../core/objects';
import type { Operator } from '../../definition/operator';
import type { KubeClient } from '../../kube/client';
import { isApiError } from '../../kube/errors';
import { pollUntilDone } from '../../kube/ssa/wait';
import { findDeployments, watches } from '../deployments';
import { ifAllowed, listServed } from '../lookup';
import type { Session } from './session';

/**
 * Drops the finalizers that only send an Event, which would block deletion once their operator is gone. An empty
 * `watched` stands for all namespaces. Resources that another install of the operator watches keep theirs.
 */
export async function dropEventFinalizers(
  session: Session,
  operator: Operator,
  watched: readonly string[],
): Promise<void> {
  const { client, progress } = session;
  for (const { serves, eventFinalizer } of operator.controllers) {
    if (!eventFinalizer) continue;
    const others = (await ifAllowed(findDeployments(client, operator))) ?? [];
    const isStranded = (resource: KubeObject): boolean =>
      Boolean(resource.metadata.finalizers?.includes(eventFinalizer)) &&
      !others.some((other) => watches(other, resource));
    for (const namespace of watched.length > 0 ? watched : [undefined]) {
      await pollUntilDone(session, operator.name, async () => {
        const resources = await ifAllowed(listServed(client, serves.type, { namespace, metadataOnly: true }));
        if (!resources) progress(`warning: you may not list ${serves.type.plural}, so they keep ${eventFinalizer}`);
        let changed: KubeObject | undefined;
        for (const resource of resources?.filter(isStranded) ?? []) {
          if (!(await dropFinalizer(client, serves.type, resource, eventFinalizer))) changed = resource;
        }
        return changed && `${displayName(changed)} changed while its finalizer was being removed`;
      });
    }
  }
}

/** Returns false if the object has changed since it was read. */
async function dropFinalizer(
  client: KubeClient,
  type: ResourceType,
  object: KubeObject,
  finalizer: string,
): Promise<boolean> {
  const { resourceVersion, finalizers = [] } = object.metadata;
  const metadata = { resourceVersion, finalizers: finalizers.filter((name) => name !== finalizer) };
  try {
    await client.patch(type, object, { metadata });
    return true;
  } catch (error) {
    if (isApiError(error, 404, 409)) return false;
    throw error;
  }
}
