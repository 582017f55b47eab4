import { systemNamespacePattern } from '../../../../../src/operators/nebua/shared/system-namespaces';

test('system namespaces are whole names, or a stated prefix', () => {
  const pattern = new RegExp(systemNamespacePattern('ops', 'infra, openshift-*'));
  const names = ['kube-system', 'ops', 'infra', 'openshift-dns', 'kube-shop', 'infra-2', ''];
  expect(names.filter((name) => pattern.test(name))).toEqual(names.slice(0, 4));
});
