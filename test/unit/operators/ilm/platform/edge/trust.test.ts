import { checkEdge, edgeWarnings } from '../../../../../../src/operators/ilm/platform/edge/checks';
import { edgeTrust } from '../../../../../../src/operators/ilm/platform/edge/trust';
import { platformKind } from '../../../../../../src/operators/ilm/platform/kind';
import {
  EDGE,
  find,
  GENERATED_ADMIN,
  ownSamples,
  platformWith,
  renderWith,
} from '../../../../../support/ilm/platforms';

const NGINX = 'nginx.ingress.kubernetes.io';
const ROUTER = 'traefik.ingress.kubernetes.io/router';
const AT = (ingressNamespace: string) => ({ networkPolicy: { ingressNamespace } });
const edge = (settings: object) => ({ edge: settings });
const gateway = (gatewayAPI: object, more = {}) => edge({ type: 'gatewayAPI', gatewayAPI, ...more });
const platformOf = (...patches: object[]) => platformWith(EDGE, edge({ className: null }), GENERATED_ADMIN, ...patches);

const TRAEFIK = [edge({ className: 'traefik' }), AT('edge')];
const ENVOY = [gateway({ gatewayClassName: 'eg' }), AT('edge')];
const OWN_NGINX = { [`${NGINX}/auth-tls-secret`]: 'pki/staff' };
const PASS = `${NGINX}/auth-tls-pass-certificate-to-upstream`;
const NO_ADMIN = { registerAdmin: null };
const OWN_HEADER = { core: { clientCertHeader: 'x-cert' } };
const PUBLISHED = { gateway: { service: { type: 'LoadBalancer' } } };

test.each([
  ['nginx', [edge({ className: 'nginx' })], 'ssl-client-cert'],
  ['the default class, in ingress-nginx', [AT('ingress-nginx')], 'ssl-client-cert'],
  ['nginx under another name', [edge({ className: 'internal', controller: 'nginx' })], 'ssl-client-cert'],
  ["the user's auth-tls-secret", [edge({ className: 'internal', annotations: OWN_NGINX })], 'ssl-client-cert'],
  [
    'that, without an administrator',
    [edge({ annotations: { ...OWN_NGINX, [PASS]: 'true' } }), NO_ADMIN],
    'ssl-client-cert',
  ],
  ['Traefik', TRAEFIK, 'x-forwarded-tls-client-cert'],
  [
    "the user's Traefik Gateway",
    [gateway({ parentRef: { name: 'g' } }, { controller: 'traefik', listenerClientAuth: 'existing' }), AT('edge')],
    'x-forwarded-tls-client-cert',
  ],
  ['Envoy Gateway', ENVOY, 'x-forwarded-client-cert'],
  ['a router that asks', [edge({ type: 'route', listenerClientAuth: 'existing' })], 'ssl-client-cert'],
  ['an explicit header', [edge({ enabled: false }), OWN_HEADER, AT('edge')], 'x-cert'],
  ['an explicit header, with policies off', [OWN_HEADER, { networkPolicy: { enabled: false } }], 'x-cert'],
  ['an edge outside', [PUBLISHED, { gateway: { trustedEdge: { cidrs: ['10.1.0.0/24'], header: 'x-lb' } } }], 'x-lb'],
])('behind %s, a header is believed', (_, patches, name) => {
  const { spec } = platformOf(...patches);
  expect(edgeTrust({ spec }).header?.name).toBe(name);
  expect(edgeWarnings(spec)).toEqual([]);
});

test.each([
  ['no edge', [edge({ enabled: false })], 'spec.edge.enabled'],
  ['the default class', [], 'spec.edge.controller'],
  ['another class', [edge({ className: 'alb' }), AT('ingress-nginx')], 'spec.edge.controller'],
  ['a class that only looks like nginx', [edge({ className: 'nginx', controller: 'other' })], 'spec.edge.controller'],
  ['Traefik, somewhere', [edge({ className: 'traefik' })], 'spec.networkPolicy.ingressNamespace'],
  [
    "a parentRef's namespace",
    [gateway({ parentRef: { name: 'g', namespace: 'traefik' } }, { controller: 'traefik' })],
    'spec.networkPolicy.ingressNamespace',
  ],
  ['an explicit header from anywhere', [OWN_HEADER], 'spec.networkPolicy.ingressNamespace'],
  ['an edge that can be passed by', [...TRAEFIK, PUBLISHED], 'spec.gateway.service.type'],
  [
    'nginx that does not pass',
    [edge({ className: 'nginx', annotations: { [PASS]: 'false' } })],
    'spec.edge.annotations',
  ],
  [
    'nginx, undone',
    [edge({ className: 'nginx', annotations: { [`${NGINX}/auth-tls-secret`]: '' } })],
    'spec.edge.annotations',
  ],
  [
    'nginx that is told not to ask',
    [edge({ className: 'nginx', annotations: { [`${NGINX}/auth-tls-verify-client`]: 'off' } })],
    'spec.edge.annotations',
  ],
  ['nginx that only checks', [edge({ annotations: OWN_NGINX }), NO_ADMIN], 'spec.edge.annotations'],
  ['a Route', [edge({ type: 'route' })], 'spec.edge.listenerClientAuth'],
  ["Traefik's Gateway", [gateway({ gatewayClassName: 'traefik' }), AT('edge')], 'spec.edge.listenerClientAuth'],
  [
    "the user's Envoy Gateway",
    [gateway({ parentRef: { name: 'g' } }), AT('envoy-gateway-system')],
    'spec.gateway.trustedEdge',
  ],
  [
    'an edge without a CA',
    [...TRAEFIK, { registerAdmin: { certificate: { source: 'provided', secretRef: 'admin' } } }],
    'spec.common.trustedCertificates',
  ],
])('behind %s, no header is believed, and a warning names the field', (_, patches, field) => {
  const platform = platformOf(...patches);
  expect(edgeTrust({ spec: platform.spec }).header).toBeUndefined();
  const warnings = platformKind.warnings!(platform).filter((text) => text.endsWith('sign in with a certificate.'));
  expect(warnings.map((text) => text.split(':')[0])).toEqual([field]);
});

test('a Platform that signs in by password alone is not warned, and neither is an example', () => {
  const examples = ownSamples().filter(([name]) => name.includes('platform-'));
  expect(examples).toHaveLength(4);
  for (const { spec } of [platformOf(NO_ADMIN), ...examples.map(([, platform]) => platform)]) {
    expect(edgeWarnings(spec)).toEqual([]);
  }
});

test.each([
  [edge({ className: 'nginx', listenerClientAuth: 'managed' }), 'spec.edge.listenerClientAuth'],
  [{ gateway: { cors: { enabled: true, origins: ['*'] } } }, 'spec.gateway.cors.origins'],
  [{ gateway: { keycloakConsole: { expose: true } } }, 'spec.gateway.keycloakConsole'],
])('%j has no effect, and is warned of', (patch, field) => {
  const { spec } = platformOf(edge({ className: 'nginx' }), patch);
  expect(edgeWarnings(spec).map((text) => text.split(':')[0])).toEqual([field]);
});

test('a range with which Kong would not start is refused', () => {
  const keycloakConsole = { expose: true, sourceRanges: ['10.0.0.0/8', '10.0.0.300/8', '10.0.0.0/33', 'fd00::/64'] };
  const problems = checkEdge(platformOf({ gateway: { keycloakConsole } }).spec);
  expect(problems.map(({ path }) => path.at(-1))).toEqual([1, 2]);
});

describe("Traefik's Ingress", () => {
  const annotationsOf = (objects: any[], name = 'ilm-platform-core') =>
    find(objects, 'Ingress', name)?.metadata.annotations;

  test("keeps the user's middlewares and TLS option, on both of its routers", () => {
    const annotations = {
      [`${ROUTER}.middlewares`]: 'pki-office@kubernetescrd',
      [`${ROUTER}.tls.options`]: 'strict@file',
    };
    const { edge: objects } = renderWith(platformOf(...TRAEFIK, edge({ annotations })));
    const chain = (...names: string[]) => names.map((name) => `pki-${name}@kubernetescrd`).join(',');
    expect(annotationsOf(objects)).toEqual({
      [`${ROUTER}.tls`]: 'true',
      [`${ROUTER}.tls.options`]: 'strict@file',
      [`${ROUTER}.middlewares`]: chain('ilm-strip-certificate', 'ilm-pass-certificate', 'office'),
    });
    expect(annotationsOf(objects, 'ilm-platform-core-http')[`${ROUTER}.middlewares`]).toBe(
      chain('ilm-redirect-to-https', 'ilm-strip-certificate', 'office'),
    );
    expect(objects.map(({ kind }) => kind)).not.toContain('TLSOption');
  });

  test('stays off the plain entry point where the user keeps it off', () => {
    const { edge: objects } = renderWith(
      platformOf(...TRAEFIK, edge({ annotations: { [`${ROUTER}.entrypoints`]: 'inner' } })),
    );
    expect(objects.filter(({ kind }) => kind === 'Ingress')).toHaveLength(1);
  });

  test("still serves without Traefik's CRDs, and then no header is believed", () => {
    const platform = platformOf(...TRAEFIK);
    const facts = { edgesWithoutCrds: ['traefik' as const] };
    const rendered = renderWith(platform, facts);
    expect(rendered.edge.filter(({ apiVersion }) => apiVersion.startsWith('traefik'))).toEqual([]);
    expect(annotationsOf(rendered.edge)).toEqual({});
    expect(JSON.stringify(rendered.configMaps)).not.toContain('set_header');
    expect(edgeTrust({ ...facts, spec: platform.spec }).obstacle?.reason).toBe('EdgeCRDsMissing');
  });
});

test('Envoy Gateway is told to verify a certificate if one comes, and to replace the header', () => {
  expect(find(renderWith(platformOf(...ENVOY)).edge, 'ClientTrafficPolicy', 'platform-edge').spec).toEqual({
    targetRefs: [{ group: 'gateway.networking.k8s.io', kind: 'Gateway', name: 'platform-edge' }],
    tls: {
      clientValidation: {
        optional: true,
        caCertificateRefs: [{ group: '', kind: 'Secret', name: 'trusted-certificates' }],
      },
    },
    headers: { xForwardedClientCert: { mode: 'SanitizeSet', certDetailsToAdd: ['Cert'] } },
  });
});

test("a Route sets the header from the connection, so a caller's own never survives", () => {
  const { edge: objects } = renderWith(platformOf(edge({ type: 'route', listenerClientAuth: 'existing' })));
  expect(find(objects, 'Route', 'ilm-platform-core').spec.httpHeaders.actions.request).toEqual([
    { name: 'ssl-client-cert', action: { type: 'Set', set: { value: '%[ssl_c_der,base64]' } } },
  ]);
});

test.each([
  [undefined, 'openshift-ingress'],
  ['openshift-default', 'openshift-ingress'],
  ['traefik', undefined],
])('on OpenShift, the class %s is taken to run in %s', (className, namespace) => {
  const patch: any = platformKind.onSite!(platformOf(edge({ className })), { openshift: true });
  expect(patch.networkPolicy?.ingressNamespace).toBe(namespace);
});
