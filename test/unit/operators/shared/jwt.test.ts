import { claimsOf } from '../../../../src/operators/shared/jwt';

test('a token that cannot be read claims nothing', () => {
  const tokenOf = (payload) => `x.${Buffer.from(payload).toString('base64url')}.y`;
  expect(claimsOf(tokenOf('{ "sub": "a" }'))).toEqual({ sub: 'a' });
  expect(['opaque', tokenOf('null'), tokenOf('{')].map(claimsOf)).toEqual([{}, {}, {}]);
});
