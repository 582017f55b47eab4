import { join } from 'node:path';
import { helmForImage } from '../../../../src/operators/chart/helm-program';
import { scratch } from '../../../support/scratch';

test('an image gets no Helm that was built for another processor', () => {
  const header = `\x7fELF\x02\x01${'\0'.repeat(12)}>\0`;
  const folder = scratch({ amd64: header, script: '#!/bin/sh' });
  const given = (file: string, processor: string) => () => {
    const variable = `KEELSON_IMAGE_HELM_${processor.toUpperCase()}`;
    process.env[variable] = join(folder, file);
    try {
      return helmForImage(`linux/${processor}`);
    } finally {
      delete process.env[variable];
    }
  };
  expect(given('amd64', 'amd64')()).toMatch(/amd64$/);
  expect(given('amd64', 'arm64')).toThrow(/for linux\/arm64.*set KEELSON_IMAGE_HELM_ARM64/);
  for (const file of ['script', 'missing']) expect(given(file, 'amd64')).toThrow(`${file} is not`);
});
