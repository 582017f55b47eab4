import { shellCommand } from '../../../src/core/shell';
import { output } from '../../../src/testing/process';

test('a shell reads a printed command back as the same words', async () => {
  const words = ['plain', "it's", '$HOME `id`', 'a b', '{.data.tls\\.crt}', ''];
  expect(await output('sh', ['-c', shellCommand(['printf', '%s|', ...words])])).toBe(`${words.join('|')}|`);
});
