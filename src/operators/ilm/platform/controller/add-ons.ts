import { CERTIFICATE, ISSUER } from '../../../../core/foreign-types';
import { isOfType, type KubeObject } from '../../../../core/objects';
import type { PlatformConditionType } from '../conditions';
import type { Decision } from '../decision';
import { ACME_ORDER } from '../declaration';
import { edgeNeedsCertManager } from '../features';
import { isOfEdge } from '../render/edge';
import { awaitChildren } from '../status/children';
import { awaitEdge, awaitSuppliedSecret, isEdgeApplied } from '../status/edge';
import { missingKind } from '../status/prerequisites';
import type { Cause, Part, Report } from '../status/report';
import { takeOverShimCertificates } from './edge-certificate';
import { reconcilePart } from './parts';
import type { PlatformPass } from './status-writer';

/** Groups that are applied whole once the cluster has all of their kinds. */

function group(condition: PlatformConditionType): Part {
  return {
    condition,
    ready: { reason: 'Reconciled', message: 'Its objects are applied, and none reports a problem.' },
  };
}

export async function applyEdge(pass: PlatformPass, { platform, desired: { edge } }: Decision): Promise<Report> {
  const routing = edge.filter((object) => !isOfType(object, ISSUER) && !isOfType(object, CERTIFICATE));
  const certManager = edgeNeedsCertManager(platform.spec) ? [CERTIFICATE, ISSUER] : [];
  const noSecret = await awaitSuppliedSecret(pass);
  return reconcilePart(group('EdgeReady'), edge.length > 0, async () => {
    const missing = missingKind(pass, [...routing, ...certManager]);
    if (missing) return missing;
    await takeOverShimCertificates(pass);
    const live = await pass.apply(edge);
    return noSecret ?? awaitEdge(live, pass.list(ACME_ORDER));
  });
}

/** An earlier edge keeps serving until the one that replaces it can be applied, and no longer: it may hold the host. */
export function standsInForEdge({ condition }: Report, child: KubeObject): boolean {
  return isOfEdge(child) && condition?.status === false && !isEdgeApplied(condition.reason);
}

export function applyAdminCertificate(pass: PlatformPass, { desired }: Decision): Promise<Report> {
  const reasons = { waiting: 'WaitingForCertificate', failed: 'CertificateFailed' } as const;
  return applyGroup(pass, 'AdminCertReady', desired.adminCertificate, (live) => awaitChildren(live, reasons));
}

export function applyServiceMonitors(pass: PlatformPass, { desired }: Decision): Promise<Report> {
  return applyGroup(pass, 'ServiceMonitorsReady', desired.serviceMonitors, () => undefined);
}

function applyGroup(
  pass: PlatformPass,
  condition: PlatformConditionType,
  objects: KubeObject[],
  waitsFor: (live: KubeObject[]) => Cause | undefined,
): Promise<Report> {
  const work = async () => missingKind(pass, objects) ?? waitsFor(await pass.apply(objects));
  return reconcilePart(group(condition), objects.length > 0, work);
}
