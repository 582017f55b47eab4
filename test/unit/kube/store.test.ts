import { Store } from '../../../src/kube/store';

test('an object that an index cannot read is stored, and only left out of that index', () => {
  const store = new Store();
  const byTeam = { values: (object: any) => [object.spec.team] };
  const object = (name: string, spec?: object) => ({ apiVersion: 'v1', kind: 'Thing', metadata: { name }, spec });
  store.set('early', object('early'));
  expect(store.lookup(byTeam, 'pki')).toEqual([]);
  store.set('late', object('late'));
  store.set('good', object('good', { team: 'pki' }));
  expect(store.all()).toHaveLength(3);
  expect(store.lookup(byTeam, 'pki')).toEqual([store.get('good')]);
});
