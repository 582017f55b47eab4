import { App, Chart } from 'cdk8s';
import * as entry from '../../../src/entry/forge';

const exported: any = entry;
const metadata = { name: 'sample', namespace: 'automation' };

test.each(entry.forge.kinds.map((kind) => [kind.type.kind, kind.example] as const))(
  '%s has a construct and a helper',
  (kind, spec) => {
    const chart = new Chart(new App(), 'chart');
    const construct = new exported[kind](chart, 'sample', { metadata, spec });
    const expected = { apiVersion: 'forge.forgeplatform.io/v1alpha1', kind, metadata, spec };
    expect(construct.node.validate()).toEqual([]);
    expect(chart.toJson()).toEqual([expected]);
    expect(exported[kind[0].toLowerCase() + kind.slice(1)](metadata, spec)).toEqual(expected);
  },
);

test('a workflow with a cycle fails synthesis', () => {
  const nodes = [{ identifier: 'a', unifiedJobTemplate: 't', alwaysNodes: ['a'] }];
  const construct = new entry.Workflow(new Chart(new App(), 'chart'), 'w', {
    metadata,
    spec: { organization: 'o', nodes },
  });
  expect(construct.node.validate()).toEqual([expect.stringContaining('cycle')]);
});
