import { changes } from '../../../../../src/operators/forge/sync/fields';

test('sends only what differs from the text as Forge stores it, and clears with empty values', () => {
  const row = { variables: 'a: 1', limit: 'web', credential: 4, forks: 0 };
  expect(changes({ variables: ' a: 1\r\n\x85', limit: '', credential: null, forks: 0 }, row)).toEqual({
    limit: '',
    credential: null,
  });
});
