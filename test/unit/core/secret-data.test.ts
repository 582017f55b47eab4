import { withoutStringData } from '../../../src/core/secret-data';

test('stringData is encoded as UTF-8, and wins over data', () => {
  const secret = { type: 'Opaque', data: { kept: 'YQ==', both: 'YQ==' }, stringData: { both: 'é' } };
  expect(withoutStringData(secret)).toStrictEqual({ type: 'Opaque', data: { kept: 'YQ==', both: 'w6k=' } });
});
