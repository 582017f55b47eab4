import type { KubeObject } from '../../../core/objects';
import type { Kind, KindBehaviour } from '../../../definition/kind';
import { withoutBorrowedAccounts } from './borrowed-accounts';
import { checkPodFields, checkServiceName, checkSizeLimits } from './checks';
import { inputsAmong } from './content';
import { computePolicyOf } from './quota';
import type { PodFields } from './schema';
import { standaloneOnSite } from './site';
import { renderStandalone, type Standalone } from './standalone';
import { findObstacle, readInputs } from './standalone-inputs';

/** What a Connector or a Proxy means outside the cluster. */
export function standaloneBehaviour<Resource extends KubeObject & { spec: PodFields }>(
  plan: (resource: Resource) => Standalone,
): Required<Pick<KindBehaviour<Resource>, 'check' | 'needs' | 'render' | 'forecast' | 'onSite'>> &
  Pick<Kind, 'readiness'> {
  return {
    readiness: { ready: 'Available', failed: 'Degraded', idleReason: 'ScaledToZero' },
    check: (resource) => [
      ...checkServiceName(resource),
      ...checkPodFields(resource.spec, ['spec']),
      ...checkSizeLimits(resource.spec, ['spec']),
    ],
    needs: (resource) => ({ inputs: plan(resource).inputs }),
    render: (resource, peers) => renderStandalone(plan(resource), inputsAmong(peers, resource)),
    async forecast(view) {
      const planned = plan(view.object);
      const findInput = await readInputs(view, planned.inputs);
      const obstacle = findObstacle(planned, findInput);
      if (obstacle) return { guards: [obstacle] };
      return { objects: withoutBorrowedAccounts(view, renderStandalone(planned, findInput, computePolicyOf(view))) };
    },
    onSite: (resource, site) => standaloneOnSite(resource.spec, plan(resource).image, site),
  };
}
