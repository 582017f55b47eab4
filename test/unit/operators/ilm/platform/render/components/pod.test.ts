import { containerOf, platformWith, preview } from '../../../../../../support/ilm/platforms';

test('timings alone tune a probe, and an empty path or block removes it', () => {
  const startupWith = (startup?: object) =>
    containerOf(preview(platformWith({ core: { probes: { startup } } })), 'core').startupProbe;
  expect(startupWith({ failureThreshold: 90 })).toEqual({ ...startupWith(), failureThreshold: 90 });
  expect(startupWith()).toHaveProperty('httpGet');
  expect([startupWith({}), startupWith({ path: '', failureThreshold: 90 })]).toEqual([undefined, undefined]);
});

test('a platform version as the common tag reaches only the images that are numbered like the platform', () => {
  const tagsWith = (tag: string) => {
    const objects = preview(platformWith({ version: '2.18.0', common: { image: { tag } } }));
    return ['core', 'fe-administrator', 'auth', 'api-gateway'].map(
      (name) => containerOf(objects, name).image.split(':')[1],
    );
  };
  expect(tagsWith('2.19.0')).toEqual(['2.19.0', '2.19.0', '1.6.3', '3.9.1']);
  expect(tagsWith('mine')).toEqual(Array(4).fill('mine'));
});
