import { SECRET } from '../../../../core/builtin-types';
import { CNPG_DATABASE, CNPG_SCHEDULED_BACKUP } from '../../../../core/foreign-types';
import { isOfType, type KubeObject } from '../../../../core/objects';
import { withoutBorrowedAccounts } from '../../shared/borrowed-accounts';
import { backupPolicyOf } from '../backup/policy';
import { keepBootstrap } from '../backup/restore';
import { checkGuards, type Finding, GUARD_CONDITIONS } from '../guards';
import { type Rendered, renderPlatform } from '../render';
import { type Report, reportWhile } from '../status/report';
import { decideHolds, type Holds } from './holds';
import type { Observation, PlatformState } from './observation';
import { keepRunningImages } from './running-versions';
import { warningReports } from './warnings';

export interface Decision extends PlatformState {
  /** What to apply once nothing is held: the rendered objects, fitted to what the cluster has. */
  readonly desired: Rendered;
  /** What the guards found, in the order of their list. */
  readonly findings: readonly Finding[];
  readonly held: Holds;
  /** The conditions that are known before anything is applied. Those of readiness come from what is applied. */
  readonly reports: readonly Report[];
}

/** The one decision for a Platform. It is pure: the controller acts on it, and `keelson diff` prints it. */
export function decide(observation: Observation): Decision {
  const { live, platform, facts } = observation;
  const state = { ...observation, rendered: keepRunningImages(live, renderPlatform(platform, facts)) };
  const findings = checkGuards(state);
  const guardReports = GUARD_CONDITIONS.map((type) =>
    reportWhile(
      type,
      findings.find(({ condition }) => condition === type),
    ),
  );
  return {
    ...state,
    desired: desiredObjects(state),
    findings,
    held: decideHolds(state, findings),
    reports: [...guardReports, ...warningReports(state)],
  };
}

function desiredObjects({ live, rendered }: PlatformState): Rendered {
  return {
    ...rendered,
    database: rendered.database.map((object) => keepBootstrap(live, object)),
    databaseSchema: rendered.databaseSchema.filter(() => live.isServed(CNPG_DATABASE)),
    supporting: withoutBorrowedAccounts(live, rendered.supporting),
  };
}

/** Whether a child is still wanted, although it cannot be rendered just now. */
export function isKeptUnrendered({ platform, rendered }: PlatformState, child: KubeObject): boolean {
  return (
    (isOfType(child, SECRET) && rendered.pendingSecrets.includes(child.metadata.name)) ||
    // A misspelt schedule must not end the backups.
    (isOfType(child, CNPG_SCHEDULED_BACKUP) && backupPolicyOf(platform.spec) !== undefined)
  );
}
