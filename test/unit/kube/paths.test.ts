import { CLUSTER_ROLE, SECRET } from '../../../src/core/builtin-types';
import { objectPath } from '../../../src/kube/paths';

test('a name stays one segment of the path', () => {
  expect(objectPath(CLUSTER_ROLE, { name: 'a:b?c', namespace: 'n' })).toBe(
    '/apis/rbac.authorization.k8s.io/v1/clusterroles/a%3Ab%3Fc',
  );
});

test.each(['', '..', '../../other/secrets/x', '%2e'])('refuses the name %j', (name) => {
  expect(() => objectPath(SECRET, { name, namespace: 'n' })).toThrow('is not a valid name');
});
