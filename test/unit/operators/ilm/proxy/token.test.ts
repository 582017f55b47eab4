import { tokenExpiry } from '../../../../../src/operators/ilm/proxy/token';

test('a token has an expiry only where it says so', () => {
  const token = (payload) => `h.${Buffer.from(payload).toString('base64url')}.s\n`;
  expect(tokenExpiry(token('{"exp":1700000000}'))).toEqual(new Date(1_700_000_000_000));
  const silent = ['{}', 'null', '{"exp":"1"}', '{"exp":1e99}', 'no json'].map(token);
  expect([...silent, 'opaque', ''].filter(tokenExpiry)).toEqual([]);
});
