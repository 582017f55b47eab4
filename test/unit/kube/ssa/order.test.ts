import { foundationsFirst, inDeletionOrder, inStages, stageOf } from '../../../../src/kube/ssa/order';

const objects = [
  ['admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration'],
  ['example.com/v1', 'Deployment'],
  ['apiextensions.k8s.io/v1', 'CustomResourceDefinition'],
  ['batch/v1', 'Job'],
  ['rbac.authorization.k8s.io/v1', 'RoleBinding'],
  ['v1', 'Namespace'],
  ['v1', 'Secret'],
].map(([apiVersion, kind]) => ({ apiVersion, kind }));
const kinds = (list) => list.map(({ kind }) => kind);
const rest = ['ValidatingWebhookConfiguration', 'Deployment', 'Job', 'RoleBinding', 'Secret'];

test('objects are staged by kind, and a custom kind is not taken for the built-in one of its name', () => {
  expect(inStages(objects, stageOf).map(kinds)).toEqual([
    ['CustomResourceDefinition', 'Namespace'],
    ['Secret'],
    ['RoleBinding'],
    ['Job'],
    ['Deployment'],
    ['ValidatingWebhookConfiguration'],
  ]);
});

test('namespaces and CRDs are applied first and deleted last', () => {
  expect(kinds([...objects].sort(foundationsFirst))).toEqual(['Namespace', 'CustomResourceDefinition', ...rest]);
  expect(kinds(inDeletionOrder(objects))).toEqual([...[...rest].reverse(), 'CustomResourceDefinition', 'Namespace']);
});
