import fc from 'fast-check';
import { formatPath } from '../../../../../src/core/json';
import { EDGE_TYPES } from '../../../../../src/operators/forge/workflow/graph';
import { workflowKind } from '../../../../../src/operators/forge/workflow/kind';
import { workflowMapping } from '../../../../../src/operators/forge/workflow/mapping';
import { ForgeDouble } from '../../../../support/forge/double';
import { admitted, inProcess } from '../../../../support/forge/in-process';

const node = (identifier: string, more: object = {}) => ({
  identifier,
  unifiedJobTemplate: 'one',
  unifiedJobTemplateKind: 'workflow_job_template',
  ...more,
});
const workflow = (nodes: object[]) => admitted('Workflow', { organization: 'o', nodes });
const problemsOf = (resource: any) =>
  workflowKind.check!(resource).map(({ path, message }) => `${formatPath(path)}: ${message}`);

test.each([
  [[node('a', { successNodes: ['a'] })], 'spec.nodes[0]: the edges form a cycle, a -> a'],
  [
    [node('r', { alwaysNodes: ['a'] }), node('a', { failureNodes: ['b'] }), node('b', { successNodes: ['a'] })],
    'spec.nodes[1]: the edges form a cycle, a -> b -> a',
  ],
  [
    [node('build', { successNodes: ['deplyo'] }), node('deploy')],
    'successNodes[0]: unknown node "deplyo"; did you mean "deploy"?',
  ],
  [
    [node('a', { successNodes: ['b'], failureNodes: ['b'] }), node('b')],
    'failureNodes[0]: "b" is also in successNodes',
  ],
  [[node('a', { extraData: '- 1' })], 'spec.nodes[0].extraData: must be one YAML or JSON mapping'],
  [[node('a ')], 'spec.nodes[0].identifier: must not be empty'],
])('refuses graph %#', (nodes, expected) => {
  expect(problemsOf(workflow(nodes))).toEqual([expect.stringContaining(expected)]);
});

test('accepts a chain longer than the call stack is deep', () => {
  const nodes = Array.from({ length: 20_000 }, (_, i) => node(`n${i}`));
  nodes.slice(0, -1).forEach((each: any, i) => (each.successNodes = [`n${i + 1}`]));
  expect(problemsOf({ spec: { nodes } })).toEqual([]);
});

/** Edges lead only forward in a random order of the nodes, so every graph is valid and any valid one can come up. */
const graphs = fc
  .tuple(
    fc.shuffledSubarray([...'abcdef']),
    fc.array(fc.integer({ min: 0, max: 4 }), { minLength: 36, maxLength: 36 }),
    fc.array(fc.constantFrom({}, { unifiedJobTemplate: 'two' }, { extraData: 'size: 1' }), {
      minLength: 6,
      maxLength: 6,
    }),
  )
  .map(([order, edges, extras]) =>
    order
      .map((identifier, from) => {
        const targets = (type: number) => order.filter((_, to) => to > from && edges[from * 6 + to] === type).sort();
        const lists = EDGE_TYPES.map(({ field }, type) => [field, targets(type)]);
        return node(identifier, { ...extras[from], ...Object.fromEntries(lists) }) as any;
      })
      .sort((a, b) => a.identifier.localeCompare(b.identifier)),
  );

test('changes any valid graph into any other, keeps node ids, and then writes nothing', async () => {
  const property = fc.asyncProperty(fc.array(graphs, { minLength: 2, maxLength: 3 }), async (sequence) => {
    const double = new ForgeDouble();
    const organization = double.create('organizations', { name: 'o' }).id;
    const [shell] = ['shell', 'one', 'two'].map((name) =>
      double.create('workflow_job_templates', { name, organization, ask_variables_on_launch: true }),
    );
    const stored = () => double.objects('workflow_job_template_nodes');
    const identifierOf = (id: number) => stored().find((row) => row.id === id)!.identifier;
    const sync = async (resource: any) => {
      const writes: string[] = [];
      await (
        await workflowMapping.desire({ api: inProcess(double, writes), resource } as any)
      ).relate!(shell);
      return writes;
    };

    for (const nodes of sequence) {
      const resource = workflow(nodes);
      const ids = new Map(stored().map(({ identifier, id }) => [identifier, id]));
      expect(problemsOf(resource)).toEqual([]);
      await sync(resource);
      const held = stored().map((row) =>
        node(row.identifier, {
          unifiedJobTemplate: double.store.get('unified', row.unified_job_template)!.name,
          extraData: Object.keys(row.extra_data).length > 0 ? 'size: 1' : undefined,
          ...Object.fromEntries(EDGE_TYPES.map(({ field, subList }) => [field, row[subList].map(identifierOf).sort()])),
        }),
      );
      expect(held.sort((a, b) => a.identifier.localeCompare(b.identifier))).toEqual(nodes);
      for (const { identifier, id } of stored()) expect(ids.get(identifier) ?? id).toBe(id);
      expect(await sync(resource)).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 9, numRuns: 100 });
});
