import { forecast } from './fixtures';

const tag = (tag: string) => [{ core: { image: { tag } } }];
const ROLLED_OUT = {
  metadata: { generation: 1 },
  status: { observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 },
};

test.each([
  ['a lower tag', [], tag('2.17.0'), {}, true],
  ['a lower common tag', [], [{ common: { image: { tag: '2.17.0' } } }], {}, true],
  ['dropping a later tag that has run', tag('2.20.0'), [], ROLLED_OUT, true],
  ['correcting a later tag that never ran', tag('2.91.0'), [], {}, false],
  ['a lower tag that has always been there', tag('2.17.0'), tag('2.17.0'), ROLLED_OUT, false],
  ['an earlier patch', tag('2.19.1'), [], ROLLED_OUT, false],
  ['a numbering of its own', [], tag('1.0.0'), ROLLED_OUT, false],
])('%s', async (_, before, after, core, isRefused) => {
  const { reasons } = await forecast(before, after, { live: { 'Deployment core': core } });
  expect(reasons).toEqual(isRefused ? ['DowngradeForbidden'] : []);
});
