import { holderOf } from '../../../../src/cluster/install/holder';
import { operatorInstallable } from '../../../../src/cluster/install/installable';
import { ofKind, sample } from '../../../support/sample-operator';

test.each([
  ['keelson-pulumi', {}, 'Pulumi'],
  ['pulumi-kubernetes-1a2b3c4d', {}, 'Pulumi'],
  ['keelson-pulumi', { 'olm.managed': 'true' }, 'Pulumi'],
  ['argocd-controller', { 'olm.managed': 'true' }, 'Argo CD'],
  ['kustomize-controller', { 'kustomize.toolkit.fluxcd.io/name': 'a' }, 'Flux'],
  ['olm', { 'olm.owner': 'a' }, 'OLM'],
  ['kubectl', {}, undefined],
  ['keelson-install', { 'olm.managed': 'true' }, undefined],
])('what %s applied, with the labels %j, is held by %s', (manager, labels, holder) => {
  const metadata = { name: 'a', labels, managedFields: [{ manager }] };
  expect(holderOf({ apiVersion: 'v1', kind: 'Service', metadata })).toBe(holder);
});

test('an install that is to create no namespace does not create the watched one', async () => {
  const options = { image: 'example.com/a:1', watchNamespace: 'team', createNamespace: false };
  const objects = (await operatorInstallable(sample, options)).members.map(({ object }) => object);
  expect(ofKind(objects, 'Namespace').map(({ metadata }) => metadata.name)).toEqual([]);
});
