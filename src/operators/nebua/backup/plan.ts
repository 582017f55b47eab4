import { parseCron } from '../../shared/cron';
import { messageOf } from '../../../core/errors';
import type { KubeObject } from '../../../core/objects';
import type { FieldProblem } from '../../../definition/kind';
import { checkNameFitsLabel } from '../shared/names';
import { cloudNativePg } from './cloudnative-pg';
import type { Provider } from './provider';
import type { NebuaBackupPlan } from './schema';
import { velero } from './velero';
import { volumeSnapshots } from './volume-snapshots';

export function providerOf(plan: NebuaBackupPlan): Provider {
  if (plan.spec.velero) return velero(plan, plan.spec.velero);
  if (plan.spec.cloudNativePg) return cloudNativePg(plan, plan.spec.cloudNativePg);
  return volumeSnapshots(plan, plan.spec.volumeSnapshot!);
}

export function renderPlan(plan: NebuaBackupPlan): KubeObject[] {
  return providerOf(plan).render(parseCron(plan.spec.schedule));
}

export function checkPlan(plan: NebuaBackupPlan): FieldProblem[] {
  try {
    renderPlan(plan);
    return checkNameFitsLabel(plan);
  } catch (error) {
    return [{ path: ['spec', 'schedule'], message: messageOf(error) }];
  }
}
