import { join } from 'node:path';
import { planSynthesis } from '../../../src/channels/gitops/synthesize';
import { diffOf } from '../../../src/channels/gitops/diff';
import { PACKAGE_ROOT } from '../../../src/definition/package';
import { scratch } from '../../support/scratch';

// The bundle and the CRDs change with the source and would drown a review, so the operator shows as file names.
const BY_NAME_ONLY = /^(preview|units\/ilm-operator)\//;

test.each(['dev', 'staging'])('%s', async (name) => {
  const [{ graph, tree }] = await planSynthesis([name], PACKAGE_ROOT, scratch());
  const files = [...tree.files];
  const listed = files
    .filter(([path]) => BY_NAME_ONLY.test(path))
    .map(([path]) => path.replace(/-[0-9a-f]{8,}/, '-DIGEST'));
  const shown = files.filter(([path]) => !BY_NAME_ONLY.test(path));

  expect(shown.map(([path, text]) => text.replace(/^.*/, `# ${path}`)).join('\n')).toMatchSnapshot('files');
  expect(listed.sort().join('\n')).toMatchSnapshot('file names');
  expect(graph.missingInputs).toMatchSnapshot('inputs');
});

test('production is what dist/production holds; "npm start" brings that up to date', async () => {
  const [{ folder, changes }] = await planSynthesis(['production'], PACKAGE_ROOT, join(PACKAGE_ROOT, 'dist'));
  expect(changes.map((change) => diffOf(folder, change)).join('')).toBe('');
});
