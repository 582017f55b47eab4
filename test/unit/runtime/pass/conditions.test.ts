import { stampCondition } from '../../../../src/runtime/pass/conditions';

test('the transition time moves only with the status, and the generation always', () => {
  const update = { type: 'Ready', status: true, reason: 'A', message: '' };
  const first = stampCondition(update, undefined, new Date(1500), 1);
  expect(first).toMatchObject({ status: 'True', lastTransitionTime: '1970-01-01T00:00:01Z' });
  expect(stampCondition({ ...update, reason: 'B' }, first, new Date(9000), 2)).toEqual({
    ...first,
    reason: 'B',
    observedGeneration: 2,
  });
  expect(stampCondition({ ...update, status: false }, first, new Date(9000), 2).lastTransitionTime).toBe(
    '1970-01-01T00:00:09Z',
  );
});
