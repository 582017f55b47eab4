import { CERTIFICATE, ISSUER } from '../../../../core/foreign-types';
import { isOfType, type KubeObject, type ResourceType } from '../../../../core/objects';
import { findCondition } from '../../../../runtime/pass/conditions';
import { ACME_ORDER } from '../declaration';
import { edgeNeedsCertManager } from '../features';
import { isOfEdge } from '../render/edge';
import { reportCertificateSignIn } from './certificate-sign-in';
import { awaitChildren } from './children';
import { reportSparedSecret, takeOverShimCertificates } from './edge-certificate';
import { awaitEdge, awaitSuppliedSecret, isEdgeApplied } from './edge-readiness';
import { passGate, type Waiting } from './gates';
import { missingKind } from './prerequisites';
import type { PlatformPass, Run } from './run';

/** Groups that are applied whole once the cluster has all of their kinds. */

function applyGroup(
  run: Run,
  condition: string,
  objects: KubeObject[],
  awaited: (live: KubeObject[]) => Waiting | undefined,
  needed: readonly (KubeObject | ResourceType)[] = objects,
  prepare?: (run: Run) => Promise<void>,
): Promise<void> {
  const gate = {
    condition,
    ready: { reason: 'Reconciled', message: 'Its objects are applied, and none reports trouble.' },
  };
  return passGate(run, gate, objects.length > 0, async () => {
    const missing = missingKind(run, needed);
    if (missing) return missing;
    await prepare?.(run);
    return awaited(await run.pass.apply(objects));
  });
}

export async function applyEdge(run: Run): Promise<void> {
  const { edge } = run.rendered;
  const routing = edge.filter((object) => !isOfType(object, ISSUER) && !isOfType(object, CERTIFICATE));
  const certManager = edgeNeedsCertManager(run.platform.spec) ? [CERTIFICATE, ISSUER] : [];
  const noSecret = await awaitSuppliedSecret(run.pass);
  const awaited = (live: KubeObject[]) => noSecret ?? awaitEdge(live, run.pass.list(ACME_ORDER));
  reportSparedSecret(run);
  reportCertificateSignIn(run);
  return applyGroup(run, 'EdgeReady', edge, awaited, [...routing, ...certManager], takeOverShimCertificates);
}

/** An earlier edge keeps serving until the one that replaces it can be applied, and no longer: it may hold the host. */
export function standsInForEdge(pass: PlatformPass, child: KubeObject): boolean {
  const edge = findCondition(pass.status, 'EdgeReady');
  return isOfEdge(child) && edge?.status === 'False' && !isEdgeApplied(edge.reason);
}

export function applyAdminCertificate(run: Run): Promise<void> {
  const reasons = { waiting: 'WaitingForCertificate', failed: 'CertificateFailed' };
  return applyGroup(run, 'AdminCertReady', run.rendered.adminCertificate, (live) => awaitChildren(live, reasons));
}

export function applyServiceMonitors(run: Run): Promise<void> {
  return applyGroup(run, 'ServiceMonitorsReady', run.rendered.serviceMonitors, () => undefined);
}
