import { diffOf } from '../../../../src/channels/gitops/diff';

test('a long diff is cut short', () => {
  const lines = diffOf('dist', { path: 'a.yaml', after: `${'x'.repeat(5000)}\n`.repeat(300) }).split('\n');
  expect(lines.slice(0, 2)).toEqual(['--- /dev/null', '+++ dist/a.yaml']);
  expect(lines.at(-2)).toBe('... and 103 more lines');
  expect(lines[3]).toHaveLength(243);
});
