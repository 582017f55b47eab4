import { certificatesIn, endOf, trustedUntil } from '../../../../../../src/operators/ilm/platform/sign-in/x509';
import { issueCertificate } from '../../../../../support/upstream-operators/x509';
import { admin, authority, inDays, root } from './fixtures';

describe('a chain', () => {
  const intermediate = authority('intermediate', 20, root);
  const leaf = issueCertificate({ commonName: 'admin', notAfter: inDays(50) }, intermediate);
  const [impostor, read] = [authority('ca', 100), ({ cert }) => certificatesIn(cert)[0]!];

  test.each([
    ['ends with its leaf', admin, [impostor, root], admin],
    ['ends with an intermediate that expires first', leaf, [root, intermediate], intermediate],
    ['needs its root', leaf, [intermediate], undefined],
    ['needs its intermediate', leaf, [root], undefined],
    ["needs its CA's key, not only the name", admin, [impostor], undefined],
    ['may be one certificate that is itself trusted', root, [root], root],
  ])('%s', (_, certificate, trusted, last) => {
    expect(trustedUntil(read(certificate), trusted.map(read))).toBe(last ? endOf(read(last)) : 0);
  });
});
