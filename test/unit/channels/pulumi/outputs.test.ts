import { stackOutputs } from '../../../../src/channels/pulumi/outputs';
import { served } from './fixtures';

test('outputs are keyed by kind and resource', () => {
  const resources = [served('a', { outputs: () => ({ url: 'https://a' }) }), served('b', {})];
  expect(stackOutputs(resources)).toEqual({ platforms: { 'a/main': { url: 'https://a' } } });
});
