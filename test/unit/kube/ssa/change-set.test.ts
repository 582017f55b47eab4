import { changeOf } from '../../../../src/kube/ssa/change-set';

const stored = (value, resourceVersion) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'a', resourceVersion },
  data: { value },
});

test('a change names its action and fields, and ignores what the server keeps for itself', () => {
  const live = stored('a', '1');
  expect(changeOf(undefined, live)).toEqual({ action: 'created', object: live });
  expect(changeOf(live, stored('a', '2'))).toEqual({ action: 'unchanged', object: live });
  expect(changeOf(live, stored('b', '2'))).toMatchObject({ action: 'configured', fields: ['data.value'] });
});
