import { selectorText } from '../../../src/core/selectors';

test('labels and all four operators are written as the API takes them', () => {
  const matchExpressions = [
    { key: 'b', operator: 'In', values: ['1', '2'] },
    { key: 'c', operator: 'NotIn', values: ['3'] },
    { key: 'd', operator: 'Exists' },
    { key: 'e', operator: 'DoesNotExist', values: [] },
  ];
  expect(selectorText({ matchLabels: { a: 'x' }, matchExpressions })).toBe('a=x,b in (1,2),c notin (3),d,!e');
  expect(selectorText({})).toBe('');
});
