import { holdsAllFields } from '../../../../kube/ssa/managed-fields';
import { identity } from '../../identity';
import type { Workload } from '../../shared/rollout';
import { typeOf } from '../declaration';
import { liveWorkloads } from '../live';
import type { PlatformPass } from './status-writer';

/**
 * An apply that drops `replicas` resets it to one, unless another manager holds the field too, and an autoscaler holds
 * it only once it has scaled. So a second manager of ours takes the present count first.
 */
export async function handOverReplicas(pass: PlatformPass, wanted: Workload): Promise<void> {
  const { apiVersion, kind } = wanted;
  const live = liveWorkloads(pass, wanted.metadata.name).find((each) => each.kind === kind);
  const replicas = live?.spec?.replicas ?? 0;
  // From zero the reset is wanted, since an autoscaler leaves a stopped workload alone.
  if (!live || wanted.spec?.replicas !== undefined || replicas <= 1) return;
  const { name, namespace, resourceVersion } = live.metadata;
  const count = { apiVersion, kind, metadata: { name, namespace, resourceVersion }, spec: { replicas } };
  if (!holdsAllFields(live, count)) return;
  await pass.client.apply(typeOf(wanted), count, { fieldManager: `${identity.manager}-hand-over` });
}
