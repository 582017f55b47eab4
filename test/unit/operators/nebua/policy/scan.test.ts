import { scan } from '../../../../../src/operators/nebua/policy/scan';

test('the scan names a violation once, at the object to mend', () => {
  const spec = (image: string) => ({ containers: [{ image }] });
  const item = (apiVersion: string, kind: string, name: string, owner: string, body: object, namespace = 'shop') => ({
    apiVersion,
    kind,
    metadata: { name, uid: name, namespace, ownerReferences: owner ? [{ controller: true, uid: owner }] : [] },
    spec: body,
  });
  const objects = [
    item('apps/v1', 'Deployment', 'web', '', { template: { spec: spec('web') } }),
    item('apps/v1', 'ReplicaSet', 'web-1', 'web', { replicas: 1, template: { spec: spec('web') } }),
    item('v1', 'Pod', 'web-1-a', 'web-1', spec('web')),
    item('apps/v1', 'ReplicaSet', 'api-old', 'api', { replicas: 0, template: { spec: spec('api') } }),
    item('v1', 'Pod', 'injected', 'api-new', spec('sidecar')),
    item('v1', 'Pod', 'spared', '', spec('dns'), 'kube-system'),
    item('v1', 'Pod', 'excluded', '', spec('toy'), 'sandbox'),
  ];
  const policy: any = { spec: { rules: [{ name: 'disallowLatestTag' }], excludedNamespaces: ['sandbox'] } };
  expect(scan(policy, objects as any, /^kube-system$/).map(({ name }) => name)).toEqual(['web', 'injected']);
});
