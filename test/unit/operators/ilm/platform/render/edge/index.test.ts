import * as given from '../../../../../../support/ilm/platforms';

const { EDGE, find, platformWith, renderWith } = given;

test("a published gateway Service leaves out Kong's status port", () => {
  const { supporting } = renderWith(platformWith({ gateway: { service: { type: 'LoadBalancer', port: 80 } } }));
  expect(find(supporting, 'Service', 'api-gateway').spec.ports).toEqual([
    { name: 'consumer', port: 80, targetPort: 8000, protocol: 'TCP' },
  ]);
});

test("choosing the type of the gateway's Service does not move its port", () => {
  const { supporting, edge } = renderWith(platformWith(EDGE, { gateway: { service: { type: 'LoadBalancer' } } }));
  expect(find(supporting, 'Service', 'api-gateway').spec.ports).toMatchObject([{ port: 8000 }]);
  expect(find(edge, 'Ingress', 'ilm-platform-core').spec.rules[0].http.paths[0].backend.service.port.number).toBe(8000);
});

describe('the edge', () => {
  const edgeWith = (edge: object, ...patches: object[]): any[] =>
    renderWith(platformWith(EDGE, { edge }, ...patches)).edge;
  const ownGateway = { type: 'gatewayAPI', gatewayAPI: { gatewayClassName: 'envoy' } };
  const letsEncrypt = { tls: { source: 'letsEncrypt', letsEncrypt: { email: 'a@example.com' } } };
  const ownSecret = { tls: { source: 'secret', secretRef: 'tls' } };
  const issuerRef = {
    tls: { source: 'issuerRef', issuerRef: { name: 'vault', kind: 'ClusterIssuer', group: 'example.com' } },
  };

  test.each([
    [{}, 'Issuer Certificate Issuer Certificate Ingress'],
    [letsEncrypt, 'Issuer Certificate Ingress'],
    [ownSecret, 'Ingress'],
    [issuerRef, 'Certificate Ingress'],
    [ownGateway, 'Issuer Certificate Issuer Certificate Gateway HTTPRoute HTTPRoute'],
    [{ type: 'gatewayAPI', gatewayAPI: { gatewayClassName: 'envoy', parentRef: { name: 'shared' } } }, 'HTTPRoute'],
    [{ type: 'route', ...issuerRef }, 'Certificate Role RoleBinding Route'],
    [{ type: 'route', ...ownSecret }, 'Role RoleBinding Route'],
    [{ enabled: false }, ''],
  ])('%j is made of: %s', (edge, kinds) => {
    expect(
      edgeWith(edge)
        .map(({ kind }) => kind)
        .join(' '),
    ).toBe(kinds);
  });

  test("the user's annotations win, except those that would bring a second Certificate", () => {
    const depth = 'nginx.ingress.kubernetes.io/auth-tls-verify-depth';
    const annotations = { 'cert-manager.io/issuer': 'other', 'kubernetes.io/tls-acme': 'true', [depth]: '1' };
    const [, ingress] = edgeWith({ ...issuerRef, annotations }, given.GENERATED_ADMIN);
    expect(ingress.metadata.annotations).toEqual({
      'nginx.ingress.kubernetes.io/auth-tls-secret': 'pki/trusted-certificates',
      'nginx.ingress.kubernetes.io/auth-tls-verify-client': 'optional',
      'nginx.ingress.kubernetes.io/auth-tls-pass-certificate-to-upstream': 'true',
      [depth]: '1',
    });
  });

  test('client certificates that the user demands do not become optional', () => {
    const annotations = { 'nginx.ingress.kubernetes.io/auth-tls-secret': 'pki/staff-ca' };
    expect(edgeWith({ ...ownSecret, annotations }, given.GENERATED_ADMIN)[0].metadata.annotations).toEqual({
      ...annotations,
      'nginx.ingress.kubernetes.io/auth-tls-pass-certificate-to-upstream': 'true',
    });
  });

  test("the operator's Gateway drops the client certificate header, unless the user says that something sets it", () => {
    const filters = (edge: object, ...patches: object[]) => edgeWith(edge, ...patches).at(-1).spec.rules[0].filters;
    expect(filters(ownGateway)).toEqual([
      { type: 'RequestHeaderModifier', requestHeaderModifier: { remove: ['ssl-client-cert'] } },
    ]);
    const vouched = { core: { clientCertHeader: 'ssl-client-cert' }, networkPolicy: { ingressNamespace: 'edge' } };
    expect(filters(ownGateway, vouched)).toBeUndefined();
    expect(filters({ type: 'gatewayAPI', gatewayAPI: { parentRef: { name: 'shared' } } })).toBeUndefined();
  });

  test("Let's Encrypt solves its challenge through whichever edge there is", () => {
    const solver = (edge: object) => edgeWith({ ...letsEncrypt, ...edge })[0].spec.acme.solvers[0].http01;
    expect(solver({ className: 'nginx' })).toEqual({ ingress: { class: 'nginx' } });
    expect(solver(ownGateway)).toEqual({
      gatewayHTTPRoute: { parentRefs: [{ kind: 'Gateway', name: 'platform-edge', namespace: 'pki' }] },
    });
  });

  test('a Route drops the client certificate header, which its router never sets', () => {
    expect(edgeWith({ type: 'route', ...ownSecret }).at(-1).spec.httpHeaders.actions.request).toEqual([
      { name: 'ssl-client-cert', action: { type: 'Delete' } },
    ]);
  });
});

test.each([
  ['its own CA', {}, 'admin-ca-issuer', 'company\nadmin'],
  ["the edge's CA", EDGE, 'ca-issuer', 'company\nedge'],
  [
    "the user's issuer",
    { registerAdmin: { certificate: { issuerRef: { name: 'vault' } } } },
    'vault',
    'company\nvault',
  ],
])('a generated administrator certificate can come from %s', (_, patch, issuer, bundle) => {
  const platform = platformWith(given.GENERATED_ADMIN, { common: { trustedCertificates: { secretRef: 'ca' } } }, patch);
  const secrets = {
    ca: { 'ca.crt': 'company' },
    'ca-keypair': { 'ca.crt': 'edge' },
    'admin-certificate-secret': { 'ca.crt': 'vault' },
    'admin-ca-keypair': { 'tls.crt': 'admin' },
  };
  const rendered = renderWith(platform, { secrets });
  expect(find(rendered.adminCertificate, 'Certificate', 'admin-certificate').spec.issuerRef).toEqual({
    name: issuer,
    kind: 'Issuer',
  });
  expect(find(rendered.secrets, 'Secret', 'trusted-certificates')?.data['ca.crt']).toBe(btoa(bundle));
});

test('a bundle that is composed from itself gains the CA once', () => {
  const name = 'trusted-certificates';
  const platform = platformWith(given.GENERATED_ADMIN, { common: { trustedCertificates: { secretRef: name } } });
  const compose = (bundle: string) => {
    const secrets = { [name]: { 'ca.crt': bundle }, 'admin-ca-keypair': { 'tls.crt': 'admin' } };
    return atob(find(renderWith(platform, { secrets }).secrets, 'Secret', name).data['ca.crt']);
  };
  expect(compose(compose('company'))).toBe('company\nadmin');
});
