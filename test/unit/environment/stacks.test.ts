import { join } from 'node:path';
import { loadStack, stackNames } from '../../../src/environment/stacks';
import { scratch } from '../../support/scratch';

test('a stack imports keelson and shared files with no build and no node_modules', () => {
  const project = scratch({
    'stacks/dev.ts': `\uFEFFimport { defineEnvironment } from 'keelson';\r
      import { version } from './_shared.js';\r
      import { file } from './parts';\r
      export default defineEnvironment({ kubernetesVersion: version, resources: [file] });`,
    'stacks/_shared.ts': `export const version: string = '1.31';`,
    'stacks/parts/index.ts': `import { join } from 'node:path';
      import { fromFile } from 'keelson';
      export const file = fromFile(join(__dirname, 'a.yaml'));`,
    'stacks/types.d.ts': '',
  });
  expect(stackNames(project)).toEqual(['dev']);
  expect(loadStack('dev', project).environment).toEqual({
    kubernetesVersion: '1.31',
    resources: [{ file: join(project, 'stacks/parts/a.yaml') }],
  });
});

test.each([
  ['a syntax error', 'const a = 1;\nexport default {{', /stacks\/dev\.ts:2:17: Expected/],
  ['no default export', 'export const a = 1;', /must "export default defineEnvironment/],
  ['a missing import', `import './gone';`, /stacks\/dev\.ts: Cannot find module '\.\/gone'/],
  ['an unknown entry point', `import 'keelson/ilmm';`, /stacks\/dev\.ts: .*keelson\/ilmm.*did you mean "keelson\/ilm"/],
  ['an exception', `throw new Error('set REGION');`, /stacks\/dev\.ts: set REGION$/],
  ['a promise', 'export default Promise.resolve({});', /not as a promise/],
  ['a misspelt option', 'export default { vendr: true };', /did you mean "vendor"/],
])('%s is explained', (_, source, message) => {
  const load = () => loadStack('dev', scratch({ 'stacks/dev.ts': source }));
  expect(load).toThrow(expect.objectContaining({ name: 'UserError', message: expect.stringMatching(message) }));
});

test('an unknown environment, or none at all, is explained', () => {
  expect(() => loadStack('prodution', scratch({ 'stacks/production.ts': '' }))).toThrow('did you mean "production"');
  expect(() => stackNames(scratch())).toThrow('holds no environment');
});
