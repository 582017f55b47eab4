import { CNPG_CLUSTER } from '../../../../core/foreign-types';
import type { KubeObject } from '../../../../core/objects';
import type { View } from '../../../../core/operator/view';
import { restoreSnapshot } from '../database/existing';
import { isManaged } from '../features';
import { type Cache, liveWorkloads, observe } from '../live';
import type { UpgradePath } from '../migration/upgrade-path';
import { nameOf } from '../names';
import type { Facts, Rendered } from '../render';
import type { Platform } from '../schema';
import type { PlatformVersion } from '../versions';
import { takeSnapshot } from './snapshot';

/** How far the Platform has come on its upgrade path. */
export interface UpgradeProgress {
  /** The version to render. */
  readonly version: PlatformVersion;
  /** The workloads that a broker migration keeps scaled down. */
  readonly fenced?: readonly string[];
  readonly holdsCore?: boolean;
  readonly awaitsBackup?: boolean;
}

/** What a decision rests on and no cache holds. The last three are results of the controller's own effects. */
export interface Inputs {
  /** With the status that the previous pass stored. */
  readonly platform: Platform;
  readonly path: UpgradePath;
  readonly operatorNamespace: string;
  readonly now: Date;
  readonly upgrade: UpgradeProgress;
  /** As fetched from Keycloak. When omitted, the stored one stays. */
  readonly oidcClientSecret?: string;
  /** Set when core's pods show that none of them is migrating the schema. */
  readonly mayRestartCore?: boolean;
}

export interface Observation extends Inputs {
  /** A snapshot, which later writes do not change. `observeAgain` takes a newer one. */
  readonly live: Cache;
  readonly facts: Facts;
  /** The snapshot that a restore starts from, for as long as there is no Cluster. */
  readonly restoreSource?: KubeObject;
}

/** What is observed, together with what the spec renders to. */
export interface PlatformState extends Observation {
  readonly rendered: Rendered;
}

/** Makes every read that a decision needs. */
export async function observePlatform(view: View<Platform>, inputs: Inputs): Promise<Observation> {
  const { platform, path, operatorNamespace, now, upgrade, oidcClientSecret, mayRestartCore } = inputs;
  const common = { operatorNamespace, now, oidcClientSecret, mayRestartCore };
  const facts = await observe(view, { ...common, version: upgrade.version, held: upgrade.fenced });
  const awaitsRestore =
    isManaged(platform.spec, 'database') &&
    platform.spec.database.managed?.restore &&
    !view.get(CNPG_CLUSTER, nameOf(platform, 'database'));
  const restoreSource = awaitsRestore ? await restoreSnapshot(view) : undefined;
  return { ...common, platform, path, upgrade, restoreSource, ...withSnapshot(view, facts) };
}

/** The same state with a new snapshot, which shows the writes so far. Nothing is fetched, rendered or decided again. */
export function observeAgain<State extends Observation>(cache: Cache, state: State): State {
  return { ...state, ...withSnapshot(cache, state.facts) };
}

function withSnapshot(cache: Cache, facts: Facts): Pick<Observation, 'live' | 'facts'> {
  const live = takeSnapshot(cache, facts.version);
  return { live, facts: { ...facts, workload: (name) => liveWorkloads(live, name)[0] } };
}
