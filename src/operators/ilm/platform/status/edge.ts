import { CERTIFICATE, GATEWAY, HTTP_ROUTE, ISSUER } from '../../../../core/foreign-types';
import { isOfType, type KubeObject } from '../../../../core/objects';
import type { View } from '../../../../core/operator/view';
import { readSecretKey } from '../../shared/content';
import type { PlatformState } from '../decision/observation';
import { edgeTlsSecret, edgeTlsSource } from '../features';
import { OWN_GATEWAY } from '../names';
import { troubleOf } from '../readiness';
import { sparesEdgeSecret } from '../render/edge/certificate';
import type { Platform } from '../schema';
import { awaitChildren } from './children';
import type { Cause, Report } from './report';
import { ACME_WAIT, PARTLY_READY } from './required-conditions';

const REASONS = { waiting: 'WaitingForEdge', failed: 'EdgeFailed' } as const;

/** Traefik refuses our Gateway, and any route on its HTTPS listener, for as long as that listener lacks its Secret. */
function needsCertificate(object: KubeObject): boolean {
  if (!isOfType(object, HTTP_ROUTE)) return isOfType<KubeObject>(object, GATEWAY);
  const [parent] = object.spec.parentRefs ?? [];
  return parent?.name === OWN_GATEWAY && parent.sectionName === 'https';
}

/** What an edge whose objects are applied still waits for. `orders` are cert-manager's ACME Orders in its namespace. */
export function awaitEdge(live: readonly KubeObject[], orders: readonly KubeObject[]): Cause | undefined {
  const hasAcmeIssuer = live.some((object) => isOfType(object, ISSUER) && object.spec.acme);
  // The user's own issuer may be a ClusterIssuer, which the operator cannot read. Only ACME makes an Order.
  const hasOrder = ({ metadata: { name } }: KubeObject): boolean =>
    orders.some(({ metadata }) => metadata.annotations?.['cert-manager.io/certificate-name'] === name);
  const isIssuance = (object: KubeObject): boolean =>
    isOfType<KubeObject>(object, CERTIFICATE) || isOfType<KubeObject>(object, ISSUER);
  const pending = live.find((object) => isIssuance(object) && troubleOf(object) && (hasAcmeIssuer || hasOrder(object)));
  const independent = live.filter((object) => !needsCertificate(object));
  if (!pending) {
    const isUnissued = live.some((object) => isIssuance(object) && troubleOf(object)?.state === 'waiting');
    return awaitChildren(isUnissued ? independent : live, REASONS);
  }

  // A Route is not admitted without its certificate either, so only an outright refusal counts.
  const routes = independent.filter((object) => !isIssuance(object));
  const refusal = awaitChildren(routes, REASONS);
  if (refusal?.reason === REASONS.failed) return refusal;
  const message =
    `${pending.kind} ${pending.metadata.name} is not ready. An ACME certificate is issued once the host's DNS name ` +
    'leads to this cluster, so Available does not wait for it. See: keelson status';
  return { reason: ACME_WAIT, message };
}

/** An Ingress reports nothing when the user's Secret is missing: its controller serves a certificate of its own. */
export async function awaitSuppliedSecret(view: View<Platform>): Promise<Cause | undefined> {
  const { spec } = view.object;
  if (edgeTlsSource(spec) !== 'secret') return undefined;
  const secret = edgeTlsSecret(spec);
  for (const key of ['tls.crt', 'tls.key']) {
    if (await readSecretKey(view, secret, key)) continue;
    return { reason: REASONS.waiting, message: `spec.edge.tls.secretRef needs the key ${key} of Secret ${secret}.` };
  }
  return undefined;
}

/** Whether EdgeReady has this reason only when the edge's objects have been applied. */
export function isEdgeApplied(reason: Cause['reason']): boolean {
  return [REASONS.waiting, REASONS.failed, PARTLY_READY, ACME_WAIT].includes(reason);
}

export function sparedSecretReport({ platform, facts }: PlatformState): Report {
  const type = 'EdgeCertificateManaged';
  const { spec } = platform;
  if (!sparesEdgeSecret({ ...facts, platform, spec })) return { type };
  const message =
    `Secret ${edgeTlsSecret(spec)} was not issued for this Platform, so the edge serves it as it is and the operator does not renew it. ` +
    'Set spec.edge.tls.source to secret to keep it so, or name an unused Secret in spec.edge.tls.secretRef.';
  const warning: Cause = { reason: 'SecretNotOurs', message };
  return { type, condition: { ...warning, status: false }, warning };
}
