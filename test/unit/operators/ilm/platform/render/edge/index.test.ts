import { EDGE, GENERATED_ADMIN, platformWith, renderWith } from '../../../../../../support/ilm/platforms';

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
    const [, ingress] = edgeWith({ ...issuerRef, annotations }, GENERATED_ADMIN);
    expect(ingress.metadata.annotations).toEqual({
      'nginx.ingress.kubernetes.io/auth-tls-secret': 'pki/trusted-certificates',
      'nginx.ingress.kubernetes.io/auth-tls-verify-client': 'optional',
      'nginx.ingress.kubernetes.io/auth-tls-pass-certificate-to-upstream': 'true',
      [depth]: '1',
    });
  });

  test('client certificates that the user demands do not become optional', () => {
    const annotations = { 'nginx.ingress.kubernetes.io/auth-tls-secret': 'pki/staff-ca' };
    expect(edgeWith({ ...ownSecret, annotations }, GENERATED_ADMIN)[0].metadata.annotations).toEqual({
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
