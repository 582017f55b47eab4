import { isTrue } from '../../../../runtime/pass/conditions';
import { UPGRADE_WAITING } from '../backup/policy';
import { typeOf } from '../declaration';
import { type Engine, ENGINES, majorUpgradeOf } from '../engines';
import { INFRASTRUCTURE, type Infrastructure, isManaged } from '../features';
import type { Run } from './run';

function liveEngine({ pass }: Run, engine: Engine): Engine | undefined {
  return pass.get(typeOf(engine), engine.metadata.name);
}

/** Whether an acknowledged major upgrade is about to rewrite the database. */
export function hasDataUpgradeAhead(run: Run): boolean {
  return (['database', 'keycloak'] as const).some((part) => {
    const [engine] = run.rendered[part];
    const isAllowed = engine && run.platform.spec[part]?.managed?.upgradeAcknowledged;
    return isAllowed && majorUpgradeOf(part, liveEngine(run, engine), engine, run.route.to);
  });
}

/** The engine as rendered or, while a major upgrade of it is not acknowledged or backed up, with the image that it runs. */
export function holdMajorUpgrade(run: Run, part: Infrastructure, engine: Engine): Engine {
  const { pass, platform, facts } = run;
  const { condition, imageField, keepsData } = ENGINES[part];
  const live = liveEngine(run, engine)?.spec ?? {};
  const upgrade = majorUpgradeOf(part, liveEngine(run, engine), engine, facts.version);
  if (!upgrade || platform.spec[part]?.managed?.upgradeAcknowledged) {
    pass.removeCondition(condition);
    if (!upgrade || !keepsData || !isTrue(pass.status, UPGRADE_WAITING)) return engine;
  } else {
    const reason = 'MajorUpgradeNeedsAck';
    const message =
      `The move from major version ${upgrade.from} to ${upgrade.to} cannot be undone, so it is held. Take a backup and set ` +
      `spec.${part}.managed.upgradeAcknowledged, or set spec.${part}.managed.version to the version that runs.`;
    pass.setCondition({ type: condition, status: true, reason, message });
    pass.event('Warning', reason, message);
  }
  // Keycloak's stock image starts only with the startOptimized that came with it.
  const running = {
    [imageField]: live[imageField],
    ...('startOptimized' in live && { startOptimized: live.startOptimized }),
  };
  return { ...engine, spec: { ...engine.spec, ...running } };
}

/** Drops the reports of engines that are no longer managed. */
export function forgetHeldUpgrades({ pass, platform }: Run): void {
  for (const part of INFRASTRUCTURE) {
    if (!isManaged(platform.spec, part)) pass.removeCondition(ENGINES[part].condition);
  }
}
