import { install } from 'keelson';
import { forge } from 'keelson/forge';
import { ilm } from 'keelson/ilm';
import { nebua } from 'keelson/nebua';
import { gitOpsTree } from '../../../../src/channels/gitops/tree';
import { crdManifest, installManifest } from '../../../../src/channels/release/manifest';
import { displayName } from '../../../../src/core/objects';
import { parseObjects } from '../../../../src/yaml/parse';
import { configMap, graphOf } from '../../../support/environment';

const KEY = 'kustomize.toolkit.fluxcd.io/substitute';
const parse = (text: string) => parseObjects({ name: 'output', text }).map(({ object }) => object);
const withDollars = (objects) => objects.filter((object) => /\$\{|\$\$/.test(JSON.stringify(object)));
const exempt = (objects) => objects.filter(({ metadata }) => metadata.annotations?.[KEY] === 'disabled');
const options = { image: 'registry.example.com/a:1', grafanaDashboard: true, env: { PRICE: '$5' } };

test.each([ilm, nebua, forge])(
  "the manifests of $name exempt exactly what Flux's postBuild would change",
  (operator) => {
    const objects = [installManifest(operator, options), crdManifest(operator)].flatMap(parse);
    expect(exempt(objects).map(({ kind }) => kind)).toEqual(expect.arrayContaining(['ConfigMap', 'Deployment']));
    expect(exempt(objects).map(displayName)).toEqual(withDollars(objects).map(displayName));
  },
);

test("a tree exempts the Platform CRD and users' text, unless the object asks for substitution", async () => {
  const asking = configMap('asking', 'a', { host: '${domain}' });
  const resources = [
    configMap('script', 'a', { run: 'echo ${HOME}' }),
    configMap('sql', 'a', { body: 'DO $$ BEGIN END $$' }),
    configMap('plain', 'a', { price: '$5' }),
    { ...asking, metadata: { ...asking.metadata, annotations: { [KEY]: 'enabled' } } },
  ];
  const { files } = gitOpsTree(await graphOf({ operators: [install(ilm, { image: options.image })], resources }));
  const objects = [...files].filter(([path]) => /^units.*(?<!kustomization)\.yaml$/.test(path));
  expect(exempt(objects.flatMap(([, text]) => parse(text))).map(displayName)).toEqual([
    'CustomResourceDefinition platforms.otilm.com',
    'ConfigMap a/script',
    'ConfigMap a/sql',
  ]);
});
