import { INGRESS } from '../../../../../core/builtin-types';
import type { KubeObject } from '../../../../../core/objects';
import { clientCaSecret, edgeController, edgeTrust, hasOwnClientAuth, NGINX, TRAEFIK_ROUTER } from '../../edge/trust';
import { adminCertificate, edgeTlsSecret, isManaged } from '../../features';
import { nameOf } from '../../names';
import { type Context, objectOf, when } from '../context';
import { INGRESS_ROLE, userAnnotations } from './common';
import { serviceAddress } from '../ports';
import { middleware, tlsOption, traefikReference } from './traefik';

/** The entry point for port 80 in Traefik's chart. */
const PLAIN_ENTRY_POINT = 'web';

function ingress(context: Context, host: string, annotations: Record<string, string>, isPlain = false): KubeObject {
  const { platform, spec } = context;
  const gateway = serviceAddress(spec, 'gateway');
  const backend = { service: { name: gateway.host, port: { number: gateway.port } } };
  const body = {
    ingressClassName: spec.edge?.className || undefined,
    tls: isPlain ? undefined : [{ hosts: [host], secretName: edgeTlsSecret(spec) }],
    rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
  };
  const name = nameOf(platform, 'edge') + (isPlain ? '-http' : '');
  return objectOf(platform, INGRESS, { name, role: INGRESS_ROLE, annotations }, body);
}

/** What ingress-nginx needs for each way of signing in. It may serve a class of any name, and others ignore these. */
function nginxAnnotations({ platform, spec }: Context): Record<string, string> {
  const { namespace } = platform.metadata;
  const ca = adminCertificate(spec) && clientCaSecret(spec);
  // Where the user has set this up, our `optional` would replace nginx's default of demanding a certificate.
  const isUsers = hasOwnClientAuth(spec, 'nginx');
  return {
    ...(ca &&
      !isUsers && {
        [`${NGINX}/auth-tls-secret`]: namespace ? `${namespace}/${ca}` : ca,
        [`${NGINX}/auth-tls-verify-client`]: 'optional',
        [`${NGINX}/auth-tls-verify-depth`]: '3',
      }),
    ...(adminCertificate(spec) && (ca || isUsers) && { [`${NGINX}/auth-tls-pass-certificate-to-upstream`]: 'true' }),
    ...(isManaged(spec, 'keycloak') && { [`${NGINX}/proxy-buffer-size`]: '256k' }),
  };
}

/** One router serves either TLS or plain HTTP, so the redirect takes a second Ingress. */
function traefikIngresses(context: Context, host: string): KubeObject[] {
  const { spec } = context;
  const given = userAnnotations(spec);
  const passesCertificate = edgeTrust(context).configures === 'traefik';
  const stripping = when(passesCertificate, middleware(context, 'strip-certificate'));
  const passing = when(passesCertificate, middleware(context, 'pass-certificate'));
  const option =
    passesCertificate && !hasOwnClientAuth(spec, 'traefik') && tlsOption(context, 'ilm-client-certificate');
  const redirect = middleware(context, 'redirect-to-https');
  const entryPoints = given[`${TRAEFIK_ROUTER}.entrypoints`]?.split(',').map((name) => name.trim());

  const chain = (...ours: KubeObject[]): Record<string, string> => {
    const key = `${TRAEFIK_ROUTER}.middlewares`;
    const all = [...ours.map(traefikReference), ...when(given[key], given[key]!)];
    return all.length > 0 ? { [key]: all.join(',') } : {};
  };
  const secure = {
    ...given,
    [`${TRAEFIK_ROUTER}.tls`]: 'true',
    ...(option && { [`${TRAEFIK_ROUTER}.tls.options`]: traefikReference(option) }),
    ...chain(...stripping, ...passing),
  };
  // Behind a load balancer that ends TLS the redirect lets requests through, so the user's middlewares apply here too.
  const plain = { [`${TRAEFIK_ROUTER}.entrypoints`]: PLAIN_ENTRY_POINT, ...chain(redirect, ...stripping) };
  return [
    ...stripping,
    ...passing,
    ...(option ? [option] : []),
    ingress(context, host, secure),
    ...when(entryPoints?.includes(PLAIN_ENTRY_POINT) ?? true, redirect, ingress(context, host, plain, true)),
  ];
}

export function renderIngress(context: Context, host: string): KubeObject[] {
  const { spec, edgesWithoutCrds } = context;
  if (edgeController(spec) !== 'traefik') {
    return [ingress(context, host, { ...nginxAnnotations(context), ...userAnnotations(spec) })];
  }
  // Traefik answers 404 for an Ingress that names a Middleware which does not exist.
  if (edgesWithoutCrds?.includes('traefik')) return [ingress(context, host, userAnnotations(spec))];
  return traefikIngresses(context, host);
}
