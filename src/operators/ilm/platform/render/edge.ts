import { INGRESS, ROLE, ROLE_BINDING } from '../../../../core/builtin-types';
import { CERTIFICATE, GATEWAY, HTTP_ROUTE, OPENSHIFT_ROUTE } from '../../../../core/foreign-types';
import type { AnyObject, KubeObject } from '../../../../core/objects';
import { adminCertificate, edgeNeedsCertManager, edgeTlsSecret, isManaged, publicHost } from '../features';
import { CERTIFICATE_HEADER, nameOf, OWN_GATEWAY } from '../names';
import type { PlatformSpec } from '../schema';
import { type Context, header, objectOf, when } from './context';
import { renderEdgeCertificate } from './edge-certificate';
import { GATEWAY_PORT_NAME } from './gateway';
import { serviceAddress } from './ports';
import { trustedBundle } from './secrets';

const ROLE_LABEL = 'platform-edge';
const INGRESS_ROLE_LABEL = 'ilm-platform-core';
const ISSUER_ANNOTATION = /^cert-manager\.io\/(cluster-issuer|issuer|issuer-kind|issuer-group)$/;
const NGINX = 'nginx.ingress.kubernetes.io';

/** Core believes this header. A Route or our own Gateway never sets it, so it could only be forged. */
const DROP_CERTIFICATE_HEADER = {
  route: { actions: { request: [{ name: CERTIFICATE_HEADER, action: { type: 'Delete' as const } }] } },
  gateway: [{ type: 'RequestHeaderModifier' as const, requestHeaderModifier: { remove: [CERTIFICATE_HEADER] } }],
};

/** Without those that would have cert-manager make a second Certificate for the same Secret. */
function userAnnotations(spec: PlatformSpec): Record<string, string> {
  const startsShim = (key: string): boolean =>
    ISSUER_ANNOTATION.test(key) || (key === 'kubernetes.io/tls-acme' && edgeNeedsCertManager(spec));
  return Object.fromEntries(Object.entries(spec.edge?.annotations ?? {}).filter(([key]) => !startsShim(key)));
}

/** What ingress-nginx needs for each way of signing in. Other controllers ignore it. */
function signInAnnotations({ platform, spec }: Context): Record<string, string> {
  const bundle = trustedBundle(spec);
  const { namespace } = platform.metadata;
  // nginx reads the CA from this key alone, and refuses every request without it.
  const hasCa = bundle?.key === 'ca.crt';
  // Where the user has set this up, our `optional` would replace nginx's default of demanding a certificate.
  const isUsers = spec.edge?.annotations?.[`${NGINX}/auth-tls-secret`] !== undefined;
  const byCertificate = adminCertificate(spec) && hasCa && !isUsers;
  return {
    ...(byCertificate && {
      [`${NGINX}/auth-tls-secret`]: namespace ? `${namespace}/${bundle.secret}` : bundle.secret,
      [`${NGINX}/auth-tls-verify-client`]: 'optional',
      [`${NGINX}/auth-tls-verify-depth`]: '3',
      [`${NGINX}/auth-tls-pass-certificate-to-upstream`]: 'true',
    }),
    ...(isManaged(spec, 'keycloak') && { [`${NGINX}/proxy-buffer-size`]: '256k' }),
  };
}

function ingress(context: Context, host: string): KubeObject[] {
  const { platform, spec } = context;
  const gateway = serviceAddress(spec, 'gateway');
  const backend = { service: { name: gateway.host, port: { number: gateway.port } } };
  const annotations = { ...signInAnnotations(context), ...userAnnotations(spec) };
  const body = {
    ingressClassName: spec.edge?.className || undefined,
    tls: [{ hosts: [host], secretName: edgeTlsSecret(spec) }],
    rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
  };
  return [objectOf(platform, INGRESS, { name: nameOf(platform, 'edge'), role: INGRESS_ROLE_LABEL, annotations }, body)];
}

function gatewayApi({ platform, spec }: Context, hostname: string): KubeObject[] {
  const { parentRef, gatewayClassName = '' } = spec.edge?.gatewayAPI ?? {};
  const { host: name, port } = serviceAddress(spec, 'gateway');
  const listener = { hostname, allowedRoutes: { namespaces: { from: 'Same' as const } } };
  const tls = { mode: 'Terminate' as const, certificateRefs: [{ kind: 'Secret', name: edgeTlsSecret(spec) }] };
  const listeners = [
    { name: 'http', protocol: 'HTTP', port: 80, ...listener },
    { name: 'https', protocol: 'HTTPS', port: 443, ...listener, tls },
  ];
  const ownGateway = { name: OWN_GATEWAY, role: ROLE_LABEL };
  const filters = parentRef || spec.core?.clientCertHeader ? undefined : DROP_CERTIFICATE_HEADER.gateway;
  const route = {
    parentRefs: [parentRef ?? { name: OWN_GATEWAY }],
    hostnames: [hostname],
    rules: [
      { matches: [{ path: { type: 'PathPrefix' as const, value: '/' } }], filters, backendRefs: [{ name, port }] },
    ],
  };
  return [
    ...when(!parentRef, objectOf(platform, GATEWAY, ownGateway, { gatewayClassName, listeners })),
    objectOf(platform, HTTP_ROUTE, { name: nameOf(platform, 'edge'), role: ROLE_LABEL }, route),
  ];
}

/** OpenShift accepts a Route that names a Secret only once its router may read that Secret. */
function routerAccess({ platform, spec }: Context, name: string): AnyObject[] {
  const rule = { apiGroups: [''], resources: ['secrets'], resourceNames: [edgeTlsSecret(spec)] };
  return [
    { ...header(platform, ROLE, name, ROLE_LABEL), rules: [{ ...rule, verbs: ['get', 'list', 'watch'] }] },
    {
      ...header(platform, ROLE_BINDING, name, ROLE_LABEL),
      roleRef: { apiGroup: ROLE.group, kind: ROLE.kind, name },
      subjects: [{ kind: 'ServiceAccount', name: 'router', namespace: 'openshift-ingress' }],
    },
  ];
}

function openShiftRoute(context: Context, host: string): KubeObject[] {
  const { platform, spec } = context;
  const identity = { name: nameOf(platform, 'edge'), role: ROLE_LABEL };
  const secretName = edgeTlsSecret(spec);
  const route = objectOf(
    platform,
    OPENSHIFT_ROUTE,
    { ...identity, annotations: userAnnotations(spec) },
    {
      // A Route spells *.example.com as any one name in that domain, with a wildcard policy.
      host: host.replace(/^\*/, 'wildcard'),
      wildcardPolicy: host.startsWith('*') ? 'Subdomain' : 'None',
      to: { kind: 'Service', name: serviceAddress(spec, 'gateway').host },
      port: { targetPort: GATEWAY_PORT_NAME },
      httpHeaders: spec.core?.clientCertHeader ? undefined : DROP_CERTIFICATE_HEADER.route,
      tls: {
        termination: 'edge',
        insecureEdgeTerminationPolicy: 'Redirect',
        externalCertificate: { name: secretName },
      },
    },
  );
  return [...routerAccess(context, identity.name), route];
}

const EDGES = { ingress, gatewayAPI: gatewayApi, route: openShiftRoute };

/** Whether the object carries the traffic of any type of edge. */
export function isOfEdge({ kind, metadata }: KubeObject): boolean {
  return (
    kind !== CERTIFICATE.kind &&
    [ROLE_LABEL, INGRESS_ROLE_LABEL].includes(metadata.labels?.['app.kubernetes.io/component'] ?? '')
  );
}

export function renderEdge(context: Context): KubeObject[] {
  const { platform, spec } = context;
  const host = publicHost(spec);
  if (!spec.edge?.enabled || !host) return [];
  return [...renderEdgeCertificate(context, host), ...EDGES[spec.edge.type](context, host)];
}
