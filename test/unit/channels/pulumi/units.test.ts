import { stagesOf } from '../../../../src/channels/pulumi/units';
import { member, namesOf } from './fixtures';

test("a unit's objects go in stages, with its own custom resources after its controller", () => {
  const spec = { group: 'example.com', names: { kind: 'Widget' } };
  const members = [
    member('example.com/v1', 'Widget', 'one', 'a'),
    { ...member('apps/v1', 'Deployment', 'controller', 'a'), readyWhen: { type: 'rollout' } },
    member('cert-manager.io/v1', 'Certificate', 'serving', 'a'),
    member('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'widgets', undefined, { spec }),
    member('v1', 'Namespace', 'a'),
  ];
  expect(stagesOf({ name: 'widgets', dependsOn: [], members }).map(namesOf)).toEqual([
    ['CustomResourceDefinition widgets', 'Namespace a'],
    ['Certificate a/serving'],
    ['Deployment a/controller'],
    ['Widget a/one'],
  ]);
});
