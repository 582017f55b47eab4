import { type Controller, defineController } from '../../../../runtime/controller';
import type { Outcome } from '../../../../runtime/pass/outcome';
import { forgetUsedBackup } from '../backup/before-upgrade';
import { refuseLaterBackup, reportRestore } from '../backup/restore';
import { keepBackups } from '../backup/schedule';
import { platformDeclaration } from '../declaration';
import { MIGRATION_CONDITION } from '../migration/record';
import { MigrationRefusal, routeOf } from '../migration/route';
import { followRoute, reclaimOldVhost, reportPendingVersion } from '../migration/steps';
import { Refusal } from '../refusal';
import type { Platform } from '../schema';
import { applyAdminCertificate, applyEdge, applyServiceMonitors } from './add-ons';
import { reportAvailability, reportFailure } from './availability';
import { reportCoreRegistration } from './core-registration';
import { tearDown } from './deletion';
import { holdCoreForKey, requireEncryptionKey, settleEncryptionKey } from './encryption-key';
import { forgetHeldUpgrades } from './engine-upgrades';
import { failureOf } from './faults';
import { guardRetained } from './guard-retained';
import { convergeBroker, convergeDatabase, convergeKeycloak } from './infrastructure';
import { applyInfrastructurePolicies } from './infrastructure-policies';
import { reportLeftBehind } from './left-behind';
import { type PlatformPass, Run } from './run';
import { applyAuthDatabase, applyTrustedCertificates, requireCredentials } from './secrets';
import { checkLogins, configureOidc, createAdministrator } from './sign-in';
import { releaseCoreRestart, replaceStuckPods } from './stuck-pods';
import { reportUnmet } from './unmet';
import { applyConfiguration, applyWorkloads, prune, recordVersion, retireOtherKinds } from './workloads';

/** A step, and the reason of Degraded when the API server refuses it for good. A step that only waits lets the next run. */
type Step = readonly [act: (run: Run) => void | Promise<void>, failureReason?: string];

const STEPS: readonly Step[] = [
  [guardRetained],
  [({ pass, facts }) => refuseLaterBackup(pass, facts.version)],
  [forgetHeldUpgrades],
  [reportLeftBehind],
  [reportUnmet],
  [applyInfrastructurePolicies],
  [settleEncryptionKey],
  [convergeDatabase, 'ManagedDatabaseError'],
  [reportRestore],
  [keepBackups, 'ManagedDatabaseError'],
  [convergeBroker, 'ManagedMessagingError'],
  [convergeKeycloak, 'ManagedKeycloakError'],
  [requireCredentials],
  [requireEncryptionKey],
  [checkLogins],
  [applyAuthDatabase, 'AuthDBSecretError'],
  [applyTrustedCertificates, 'TrustedCertsError'],
  [configureOidc],
  [releaseCoreRestart],
  [applyConfiguration],
  [recordVersion],
  [forgetUsedBackup],
  [retireOtherKinds, 'WorkloadKindSwitchError'],
  [holdCoreForKey],
  [applyWorkloads],
  [replaceStuckPods],
  [applyEdge],
  [applyAdminCertificate],
  [applyServiceMonitors],
  [prune, 'PruneError'],
  [reclaimOldVhost, 'MigrationCleanupError'],
  [createAdministrator],
  [reportCoreRegistration],
  [reportAvailability],
  [reportPendingVersion],
];

export function platformController(operatorNamespace: string): Controller<Platform> {
  return defineController<Platform>(platformDeclaration, {
    reconcile: (pass) => reconcile(pass, operatorNamespace),
    finalizer: { name: 'platform.otilm.com/finalizer', cleanup: tearDown },
    onError(pass, error) {
      if (error instanceof MigrationRefusal) {
        pass.setCondition({ type: MIGRATION_CONDITION, status: false, reason: error.reason, message: error.message });
      }
      const failure = failureOf(error, 'ApplyError');
      const message = 'The operator met a fault of its own. Its log has the details; please report them.';
      return reportFailure(pass, failure ?? { reason: 'InternalError', message, retry: true });
    },
  });
}

async function reconcile(pass: PlatformPass, operatorNamespace: string): Promise<Outcome> {
  if (!pass.object.spec) throw new Refusal('InvalidSpec', 'There is no spec. Add one.');
  const run = await Run.begin(pass, routeOf(pass), operatorNamespace);
  await followRoute(run).catch(refuseUnstoredState);
  for (const [act, failureReason = 'ApplyError'] of STEPS) {
    try {
      await act(run);
    } catch (error) {
      // Reported here, so that what the earlier steps found is kept.
      const failure = failureOf(error, failureReason);
      if (!failure) throw error;
      return reportFailure(pass, failure);
    }
  }
  return run.outcome;
}

/** Leaves the report to `onError`, which first drops the status that could not be stored. */
function refuseUnstoredState(error: unknown): never {
  const failure = failureOf(error, 'MigrationStateError');
  throw failure ? new Refusal(failure.reason, failure.message, { retry: failure.retry }) : error;
}
