import { evidentOptions, keptOptions } from '../../../../src/cluster/install/earlier-options';
import { installObjects } from '../../../../src/constructs/operator/install';
import { ilm } from '../../../../src/operators/ilm/definition';

const bundle = { url: 'https://example.com/ilm.cjs', sha256: 'a'.repeat(64) };

test.each([
  [{ replicas: 2, crds: false }, { replicas: 3, crds: undefined }, { crds: false }],
  [{ replicas: 2, crds: false }, { crds: null }, { replicas: 2 }],
  [{ bundle, nodeImage: 'node' }, { image: 'ilm' }, {}],
  [{ bundle, nodeImage: 'node' }, { image: null }, { bundle, nodeImage: 'node' }],
  [{ image: 'ilm' }, { bundle }, {}],
])('of %j, a run that gives %j keeps %j', (earlier, given, kept) => {
  expect(keptOptions(earlier, given)).toEqual(kept);
});

test.each([
  { bundle },
  { bundle, openshift: true, crds: false, createNamespace: false },
  { image: 'example.com/ilm:1', watchNamespace: 'team', replicas: 2, imagePullSecrets: ['pull'] },
  { image: 'example.com/ilm:1', serviceMonitor: true, prometheusRule: true, podDisruptionBudget: true },
])('the objects of an install show the options %j', (options) => {
  const objects = installObjects(ilm, options);
  expect(evidentOptions(objects.find(({ kind }) => kind === 'Deployment') as any, objects)).toEqual(options);
});
