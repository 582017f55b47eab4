import { DEPLOYMENT, NODE, POD, SECRET, SERVICE } from '../../../../src/core/builtin-types';
import { planWatches } from '../../../../src/runtime/cache/watch-plan';

const plan = (...declarations) =>
  planWatches(declarations, { namespace: 'own', watchedNamespaces: ['a'] }).map(({ spec: { type, ...rest } }) => ({
    kind: type.kind,
    ...rest,
  }));

test('shares one watch for each kind, as wide and as whole as anyone needs it', () => {
  const first = {
    serves: { type: NODE },
    reads: [{ type: POD, metadataOnly: true }],
    owns: [{ type: SECRET, labelSelector: 'ours' }],
  };
  const second = { serves: { type: POD }, reads: [{ type: SECRET, scope: 'operator' }] };
  expect(plan(first, second)).toEqual([
    { kind: 'Node', metadataOnly: false },
    { kind: 'Pod', namespaces: ['a'], metadataOnly: false },
    { kind: 'Secret', namespaces: ['own', 'a'], metadataOnly: true },
  ]);
});

test('keeps a selector that decides what is served, or that nobody looks past', () => {
  const first = { serves: { type: DEPLOYMENT, labelSelector: 'x' }, owns: [{ type: SERVICE, labelSelector: 'ours' }] };
  expect(plan(first, { serves: { type: DEPLOYMENT } }).map(({ kind, labelSelector }) => [kind, labelSelector])).toEqual(
    [
      ['Deployment', 'x'],
      ['Deployment', undefined],
      ['Service', 'ours'],
    ],
  );
});
