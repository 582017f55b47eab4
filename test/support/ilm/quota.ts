import { RESOURCE_QUOTA } from '../../../src/core/builtin-types';
import type { TestCluster } from '../../../src/testing/cluster';

const EVERYTHING = { 'requests.cpu': '1k', 'requests.memory': '1Ti', 'limits.cpu': '1k', 'limits.memory': '4Ti' };

/** A roomy compute quota. Admission reads its status, which is written here in place of the quota controller. */
export async function imposeQuota(cluster: TestCluster, namespace: string): Promise<any> {
  const metadata = { name: 'compute', namespace };
  await cluster.apply([{ apiVersion: 'v1', kind: 'ResourceQuota', metadata, spec: { hard: EVERYTHING } } as any]);
  const used = Object.fromEntries(Object.keys(EVERYTHING).map((name) => [name, '0']));
  return cluster.client.patch(
    RESOURCE_QUOTA,
    metadata,
    { status: { hard: EVERYTHING, used } },
    { subresource: 'status' },
  );
}
