import { CERTIFICATE } from '../../../../core/foreign-types';
import type { KubeObject } from '../../../../core/objects';
import { creatorsOf } from '../../../../kube/ssa/managed-fields';
import { controllerOf } from '../../../../kube/ssa/stamp';
import { edgeNeedsCertManager } from '../features';
import { isMadeByShim } from '../render/edge/certificate';
import type { PlatformPass } from './status-writer';

/** The shim leaves alone a Certificate that its Ingress does not control, and the spec is untouched, so nothing is reissued. */
async function takeOver(pass: PlatformPass, cached: KubeObject): Promise<void> {
  const platform = pass.object;
  const live = await pass.client.get(CERTIFICATE, cached.metadata);
  if (!isMadeByShim(platform, live)) return;
  const { managedFields = [], resourceVersion } = live.metadata;
  const { apiVersion, kind, metadata } = platform;
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
  // Written in the shim's name, so that our first apply takes over all of the shim's fields and can later remove them.
  const [fieldManager] = creatorsOf(managedFields, controllerOf(live)!.uid);
  await pass.patch(CERTIFICATE, live.metadata, { metadata: { resourceVersion, ownerReferences } }, { fieldManager });
}

/** Makes the Platform the owner of what cert-manager made for its Ingress. One that is not wanted is then pruned. */
export async function takeOverShimCertificates(pass: PlatformPass): Promise<void> {
  const platform = pass.object;
  if (!edgeNeedsCertManager(platform.spec)) return;
  for (const live of pass.list(CERTIFICATE).filter((each) => isMadeByShim(platform, each))) await takeOver(pass, live);
}
