import { checkPlatform } from '../../../../../../../src/operators/ilm/platform/check';
import { EDGE, platformWith, renderWith } from '../../../../../../support/ilm/platforms';

const VAULT = { source: 'issuerRef', issuerRef: { name: 'vault', kind: 'ClusterIssuer' } };
const SECRET = 'ilm-ingress-tls';
const ROUTE = 'ilm-platform-core';

function certificateOf(edge: object, annotations?: Record<string, string>, certificates: any[] = []): any {
  const secret = (name: string) => (name === SECRET && annotations ? { uid: 'u', data: {}, annotations } : undefined);
  const rendered = renderWith(platformWith(EDGE, { edge: { tls: VAULT, ...edge } }), { secret, certificates });
  return rendered.edge.find(({ kind }) => kind === 'Certificate');
}

const issued = (name: string, issuer = 'vault') => ({
  'cert-manager.io/certificate-name': name,
  'cert-manager.io/issuer-name': issuer,
});
const live = (name: string, owner?: [kind: string, name: string], secretName = SECRET) => ({
  metadata: { name, ownerReferences: owner && [{ kind: owner[0], name: owner[1], controller: true }] },
  spec: { secretName },
});

test.each([{}, { type: 'gatewayAPI', gatewayAPI: { gatewayClassName: 'c' } }, { type: 'route' }])(
  'the edge %j gets a Certificate from a ClusterIssuer',
  (edge) => {
    expect(certificateOf(edge).spec).toEqual({
      secretName: SECRET,
      dnsNames: [EDGE.edge.host],
      issuerRef: { name: 'vault', kind: 'ClusterIssuer' },
      usages: ['digital signature', 'key encipherment'],
    });
  },
);

test.each([
  ['no Secret yet', undefined, [], SECRET],
  ["the shim's Certificate", issued(SECRET, 'earlier'), [live(SECRET, ['Ingress', ROUTE])], SECRET],
  ["a Route's Certificate", issued(ROUTE), [live(ROUTE, ['Platform', 'ilm'])], ROUTE],
  ['a Secret that outlived our Certificate', issued(SECRET, 'ca-issuer'), [], SECRET],
  ['a namesake that fills another Secret', undefined, [live(SECRET, undefined, 'other')], ROUTE],
  ["the user's own Secret", {}, [], undefined],
  ["the user's own Secret in place of ours", {}, [live(SECRET, ['Platform', 'ilm'])], undefined],
  ['a Secret that was issued elsewhere and copied', issued(SECRET, 'corporate'), [], undefined],
  ["the user's own Certificate", issued(SECRET), [live(SECRET)], undefined],
  ["the user's own Certificate, not yet issued", undefined, [live('theirs')], undefined],
  ['the Certificate of another Ingress', issued(SECRET), [live(SECRET, ['Ingress', 'shop'])], undefined],
])('with %s, the name of our Certificate is settled', (_, annotations, certificates, name) => {
  expect(certificateOf({}, annotations, certificates)?.metadata.name).toBe(name);
});

test("a Route's Certificate gains no usages, which would have it reissued", () => {
  expect(certificateOf({}, issued(ROUTE), [live(ROUTE, ['Platform', 'ilm'])]).spec).not.toHaveProperty('usages');
});

test("cert-manager's annotations shape the Certificate as they would through its shim", () => {
  const annotations = {
    'cert-manager.io/duration': '720h',
    'cert-manager.io/subject-organizations': '"Example, Inc.",Other',
    'cert-manager.io/subject-countries': 'CZ',
    'cert-manager.io/private-key-algorithm': 'ECDSA',
    'cert-manager.io/private-key-size': '384',
    'cert-manager.io/usages': 'server auth, digital signature',
    'cert-manager.io/secret-template': '{"labels": {"team": "pki"}}',
    'acme.cert-manager.io/http01-edit-in-place': 'true',
  };
  expect(certificateOf({ annotations })).toMatchObject({
    metadata: { annotations: { 'acme.cert-manager.io/http01-override-ingress-name': ROUTE } },
    spec: {
      duration: '720h',
      subject: { organizations: ['Example, Inc.', 'Other'], countries: ['CZ'] },
      privateKey: { algorithm: 'ECDSA', size: 384 },
      usages: ['server auth', 'digital signature'],
      secretTemplate: { labels: { team: 'pki' } },
    },
  });
});

test('an annotation that cannot be read is named', () => {
  const annotations = { 'cert-manager.io/private-key-size': 'big', 'cert-manager.io/secret-template': '{' };
  expect(checkPlatform(platformWith(EDGE, { edge: { annotations } }))).toEqual([
    { path: ['spec', 'edge', 'annotations', 'cert-manager.io/private-key-size'], message: 'must be a whole number' },
    { path: ['spec', 'edge', 'annotations', 'cert-manager.io/secret-template'], message: 'must be a JSON object' },
  ]);
});
