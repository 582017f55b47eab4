import { log, type Resource, runtime } from '@pulumi/pulumi';
import type { LiveSubscription } from '../../cluster/olm/state';
import { approveRequested } from '../../cluster/olm/subscriptions';
import { type WaitTarget, waitForUnit } from '../../cluster/readiness';
import type { Member, Unit } from '../../environment/graph/types';
import type { AnyObject } from '../../core/objects';
import { servedApiVersions } from './api-versions';
import { KubernetesObject } from './kubernetes-object';
import { OlmInstallation } from './olm';
import type { Cluster } from './provider';
import { stagesOf } from './units';

export interface Waiting {
  /** For each unit. */
  readonly timeoutMs: number;
  /** Whether to wait for custom resources too, or only for operators. */
  readonly forResources: boolean;
}

const isSubscription = ({ readyWhen }: Pick<Member, 'readyWhen'>): boolean => readyWhen?.type === 'subscribed';

/**
 * Hands the units to the engine, each as soon as those before it are ready. Holding back the registration, rather
 * than using the provider's waits, lets a failure name its cause. The engine deletes nothing when a program fails.
 */
export async function registerUnits(units: readonly Unit[], cluster: Cluster, waiting: Waiting): Promise<void> {
  const apiVersions = await servedApiVersions(cluster.client);
  const stop = new AbortController();

  const settle = async (resources: Resource[], target: WaitTarget): Promise<void> => {
    if (runtime.isDryRun()) return;
    await Promise.all(resources.map(({ urn }) => new Promise((stored) => urn.apply(stored))));
    await waitForUnit(cluster.client, target, {
      timeoutMs: waiting.timeoutMs,
      signal: stop.signal,
      async beforeCheck() {
        for (const { object } of target.members.filter(isSubscription)) await approveRequested(cluster.client, object);
      },
      onProgress: ([first]) =>
        void log.info(`waiting for ${first!.subject}: ${first!.cause}`, undefined, undefined, true),
    });
  };

  /** Resolves to the resources on which a later unit must depend to follow all of this one. */
  const register = async (unit: Unit, earlier: Promise<Resource[]>[]): Promise<Resource[]> => {
    let last = [...new Set((await Promise.all(earlier)).flat())];
    for (const stage of stagesOf(unit)) {
      stop.signal.throwIfAborted();
      const options = { provider: cluster.provider, dependsOn: last };
      last = stage.map(
        ({ object, retain }) => new KubernetesObject(object, apiVersions, { ...options, retainOnDelete: retain }),
      );
      await settle(last, {
        name: unit.name,
        members: stage.filter(({ readyWhen }) => readyWhen?.type === 'established'),
      });
    }
    const installations = unit.members
      .filter(isSubscription)
      .map(
        ({ object, retain }) =>
          new OlmInstallation(object as AnyObject & LiveSubscription, { dependsOn: last, retainOnDelete: retain }),
      );
    const isAwaited = ({ readyWhen }: Member): boolean =>
      readyWhen?.type === 'rollout' ||
      isSubscription({ readyWhen }) ||
      (readyWhen?.type === 'condition' && waiting.forResources);
    await settle(installations, { ...unit, members: unit.members.filter(isAwaited) });
    return [...last, ...installations];
  };

  const registered = new Map<string, Promise<Resource[]>>();
  for (const unit of units) {
    registered.set(
      unit.name,
      register(
        unit,
        unit.dependsOn.map((name) => registered.get(name)!),
      ),
    );
  }
  try {
    await Promise.all(registered.values());
  } finally {
    // After one failure, the other units' waits would keep the program alive until they time out.
    stop.abort();
  }
}
