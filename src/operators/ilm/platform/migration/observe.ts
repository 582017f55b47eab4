import { isTrue } from '../../../../runtime/pass/conditions';
import { hasRolledOut, type Workload } from '../../shared/rollout';
import type { Observation } from '../decision/observation';
import { typeOf } from '../declaration';
import { componentsOf, settingsOf } from '../features';
import { type Cache, liveWorkloads, statusOf } from '../live';
import { type ComponentKey, VERSION_ANNOTATION, WORKLOADS } from '../names';
import { renderTopology } from '../render';
import type { MigrationObservation } from './machine';

const PRODUCERS: readonly ComponentKey[] = ['gateway', 'scheduler', 'provisioning'];

/** Reads from `cache` all that the migration decides on, except the poll of the broker. */
export function observeMigration(
  cache: Cache,
  { platform, facts, now, path: { from, to } }: Observation,
  oldTopology: MigrationObservation['oldTopology'],
): MigrationObservation {
  const components = componentsOf(platform.spec, from).map((key) => {
    const settings = settingsOf(platform.spec, key);
    return { key, name: WORKLOADS[key], settings, live: liveWorkloads(cache, WORKLOADS[key])[0] };
  });
  const isUpdated = (live: Workload | undefined): live is Workload =>
    live?.spec?.template.metadata?.annotations?.[VERSION_ANNOTATION] === to.name;
  const namesOf = (test: (component: (typeof components)[number]) => boolean): string[] =>
    components.filter(test).map(({ name }) => name);
  const { vhost, topology } = renderTopology(platform, to, facts.vhosts);

  return {
    now: now.getTime(),
    spec: platform.spec,
    producers: components
      .filter(({ key }) => PRODUCERS.includes(key))
      .map(({ name, settings, live }) => ({
        name,
        kind: settings.workloadType,
        replicas: live?.spec?.replicas ?? 0,
        absent: !live || undefined,
      })),
    stopped: namesOf(({ live }) => !live || (live.spec?.replicas === 0 && hasRolledOut(live))),
    updated: namesOf(({ live }) => isUpdated(live)),
    // One that is still at the fence's zero has nothing left to roll out, and yet does not run.
    rolledOut: namesOf(
      ({ live, settings }) =>
        isUpdated(live) && hasRolledOut(live) && (live.spec?.replicas !== 0 || settings.replicas === 0),
    ),
    isNewTopologyReady: [...vhost, ...topology].every((object) =>
      isTrue(statusOf(cache.get(typeOf(object), object.metadata.name)), 'Ready'),
    ),
    oldTopology,
  };
}
