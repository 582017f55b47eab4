import { CERTIFICATE, ISSUER } from '../../../../../core/foreign-types';
import type { KubeObject } from '../../../../../core/objects';
import { controllerOf } from '../../../../../kube/ssa/stamp';
import { edgeController } from '../../edge/trust';
import { edgeNeedsCertManager, edgeTlsSecret, edgeTlsSource } from '../../features';
import { nameOf, OWN_GATEWAY } from '../../names';
import type { Platform } from '../../schema';
import {
  acmeIssuerRef,
  EDGE_ISSUER,
  internalCa,
  type IssuerRef,
  issuerRefOf,
  SECOND_ACME_ISSUER,
} from '../certificates';
import { type Context, objectOf, when } from '../context';
import { annotatedSpec, solverAnnotations } from './shim-annotations';

/** The edge's server certificate, and its issuer where that is ours. */

const ACME_HOSTS = { production: 'acme-v02.api.letsencrypt.org', staging: 'acme-staging-v02.api.letsencrypt.org' };
const SHIM_USAGES = ['digital signature' as const, 'key encipherment' as const];

function edgeIssuer(context: Context): IssuerRef {
  const { spec } = context;
  if (edgeTlsSource(spec) === 'letsEncrypt') return acmeIssuerRef(context);
  const own = edgeTlsSource(spec) === 'issuerRef' ? spec.edge?.tls?.issuerRef : undefined;
  return issuerRefOf(own ?? EDGE_ISSUER);
}

/** Whether cert-manager made the Certificate for an annotation on the Platform's Ingress or Gateway. */
export function isMadeByShim(platform: Platform, certificate: KubeObject): boolean {
  const { kind, name } = controllerOf(certificate) ?? {};
  return (kind === 'Ingress' && name === nameOf(platform, 'edge')) || (kind === 'Gateway' && name === OWN_GATEWAY);
}

function isOurs(platform: Platform, certificate: KubeObject): boolean {
  const { kind, name } = controllerOf(certificate) ?? {};
  return (kind === platform.kind && name === platform.metadata.name) || isMadeByShim(platform, certificate);
}

/**
 * The name of the Certificate that may fill the edge's Secret, or undefined where that Secret is someone else's.
 * cert-manager reissues a Secret that was issued under another name, so the name on the Secret stays.
 */
function certificateName(context: Context): string | undefined {
  const { platform, spec, certificates } = context;
  const secretName = edgeTlsSecret(spec);
  const secret = context.secret(secretName);
  if (!certificates) return secretName;

  const concerned = certificates.filter((live) => live.spec?.secretName === secretName);
  const ours = concerned.filter((live) => isOurs(platform, live)).map(({ metadata }) => metadata.name);
  const isFree = (name: string): boolean =>
    concerned.length === 0 && !certificates.some((live) => live.metadata.name === name && !isOurs(platform, live));
  if (!secret) return ours[0] ?? [secretName, nameOf(platform, 'edge')].find(isFree);

  const { 'cert-manager.io/certificate-name': name = '', 'cert-manager.io/issuer-name': issuer = '' } =
    secret.annotations ?? {};
  // The Secret outlives its Certificate, as when the edge was off for a while.
  const isLeftOver =
    [secretName, nameOf(platform, 'edge')].includes(name) &&
    [EDGE_ISSUER.name, SECOND_ACME_ISSUER.name, edgeIssuer(context).name].includes(issuer);
  return ours.includes(name) || (isLeftOver && isFree(name)) ? name : undefined;
}

/** Whether the spec asks cert-manager to fill a Secret that it must leave alone. */
export function sparesEdgeSecret(context: Context): boolean {
  return edgeNeedsCertManager(context.spec) && certificateName(context) === undefined;
}

function certificate(context: Context, name: string, host: string): KubeObject {
  const { platform, spec } = context;
  const secretName = edgeTlsSecret(spec);
  const annotations = solverAnnotations(spec, nameOf(platform, 'edge'));
  return objectOf(
    platform,
    CERTIFICATE,
    { name, role: 'edge-certificate', annotations },
    {
      secretName,
      dnsNames: [host],
      issuerRef: edgeIssuer(context),
      // Adding or removing the default usages triggers a reissue, and the ingress shim set them explicitly.
      usages: name === secretName ? SHIM_USAGES : undefined,
      ...annotatedSpec(spec),
    },
  );
}

function acmeIssuer(context: Context): KubeObject {
  const { platform } = context;
  const { edge } = context.spec;
  const { name } = acmeIssuerRef(context);
  const { email, environment = 'production' } = edge?.tls?.letsEncrypt ?? {};
  const parentRefs = [{ kind: 'Gateway', name: OWN_GATEWAY, namespace: platform.metadata.namespace }];
  // Traefik reads the older field, an annotation, only where it says `traefik`. Some controllers read no other.
  const classField = edgeController(context.spec) === 'traefik' ? 'ingressClassName' : 'class';
  const http01 =
    edge?.type === 'gatewayAPI'
      ? { gatewayHTTPRoute: { parentRefs } }
      : { ingress: { [classField]: edge?.className || undefined } };
  const acme = {
    server: `https://${ACME_HOSTS[environment]}/directory`,
    email,
    privateKeySecretRef: { name: `letsencrypt-${environment}` },
    solvers: [{ http01 }],
  };
  return objectOf(platform, ISSUER, { name, role: name }, { acme });
}

export function renderEdgeCertificate(context: Context, host: string): KubeObject[] {
  const { platform, spec } = context;
  if (!edgeNeedsCertManager(spec)) return [];
  const name = certificateName(context);
  return [
    ...when(edgeTlsSource(spec) === 'internal', ...internalCa(platform)),
    ...when(edgeTlsSource(spec) === 'letsEncrypt', acmeIssuer(context)),
    ...(name ? [certificate(context, name, host)] : []),
  ];
}
