import { run as evaluate } from '@bufbuild/cel';
import { gitOpsTree } from '../../../../src/channels/gitops/tree';
import { parseDocuments } from '../../../../src/yaml/parse';
import { graphOf } from '../../../support/environment';

async function treeOf(name: string, gitops?) {
  const olm = { package: name, namespace: 'tools', catalog: { name: 'hub', namespace: 'olm' } };
  const { files } = gitOpsTree(await graphOf({ operators: [], units: [{ name: 'a', olm }] }), gitops);
  return (path: RegExp): any => parseDocuments({ name, text: [...files].find(([each]) => path.test(each))![1] })[0];
}

async function isCurrent(kind: string, object) {
  const { spec } = (await treeOf('a'))(/^flux\/.*test-a\.yaml/);
  return evaluate(spec.healthCheckExprs.find((check) => check.kind === kind).current, object);
}

const csv = (phase?: string) => ({ kind: 'ClusterServiceVersion', ...(phase && { conditions: [{ type: phase }] }) });

test.each([
  [[{ kind: 'Subscription' }], false],
  [[csv()], false],
  [[csv('Installing')], false],
  [[csv('Failed')], false],
  [[csv('Succeeded'), csv('Pending')], false],
  [[{ kind: 'Subscription' }, csv('Succeeded')], true],
])('for Flux, an Operator of %j is ready: %s', async (refs, ready) => {
  expect(await isCurrent('Operator', { status: { components: { refs } } })).toBe(ready);
});

test.each([
  [{}, { currentCSV: 'a.v1' }, false],
  [{}, { currentCSV: 'a.v1', installedCSV: 'a.v1' }, true],
  [{ startingCSV: 'a.v1' }, { currentCSV: 'a.v2', installedCSV: 'a.v1' }, true],
  [{ startingCSV: 'a.v2' }, { currentCSV: 'a.v2', installedCSV: 'a.v1' }, false],
])('for Flux, a Subscription of %j at %j is ready: %s', async (spec, status, ready) => {
  expect(await isCurrent('Subscription', { spec, status })).toBe(ready);
});

test.each([
  ['a', 'a.tools'],
  ['a'.repeat(60), `${'a'.repeat(60)}.to`],
  ['a'.repeat(62), 'a'.repeat(62)],
])('the Operator of %s has the name that OLM keeps up to date', async (name, expected) => {
  expect((await treeOf(name))(/^units\/a\/operator\./).metadata).toEqual({ name: expected });
});

test('under Argo CD the Operator is in the wave of its Subscription', async () => {
  const file = await treeOf('a', { tool: 'argocd', repoUrl: 'repo' });
  expect(file(/^units\/a\/operator\./).metadata.annotations).toEqual(file(/subscription/).metadata.annotations);
});
