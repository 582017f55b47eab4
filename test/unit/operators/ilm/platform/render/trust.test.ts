import { EDGE, find, GENERATED_ADMIN, platformWith, renderWith } from '../../../../../support/ilm/platforms';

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
  const platform = platformWith(GENERATED_ADMIN, { common: { trustedCertificates: { secretRef: 'ca' } } }, patch);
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
  const platform = platformWith(GENERATED_ADMIN, { common: { trustedCertificates: { secretRef: name } } });
  const compose = (bundle: string) => {
    const secrets = { [name]: { 'ca.crt': bundle }, 'admin-ca-keypair': { 'tls.crt': 'admin' } };
    return atob(find(renderWith(platform, { secrets }).secrets, 'Secret', name).data['ca.crt']);
  };
  expect(compose(compose('company'))).toBe('company\nadmin');
});
