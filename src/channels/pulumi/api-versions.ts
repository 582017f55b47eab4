import type { APIGroupList } from 'kubernetes-types/meta/v1';
import type { KubeClient } from '../../kube/client';

/** Every `apiVersion` that the cluster serves outside the core group, which has only one. */
export async function servedApiVersions(client: KubeClient): Promise<string[]> {
  const { groups } = await client.request<APIGroupList>({ path: '/apis' });
  return groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion));
}
