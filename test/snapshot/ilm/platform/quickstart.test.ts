import { ownSamples, preview } from '../../../support/ilm/platforms';

// Names and selectors are a promise to installed clusters.
test('the quickstart keeps its object names and selectors', () => {
  const [, platform] = ownSamples().find(([name]) => name === 'platform-quickstart.yaml')!;
  const lines = preview(platform).map(({ kind, metadata, spec }) =>
    [kind, metadata.name, spec?.template && JSON.stringify(spec.selector.matchLabels)].filter(Boolean).join(' '),
  );
  expect(lines.join('\n')).toMatchSnapshot();
});
