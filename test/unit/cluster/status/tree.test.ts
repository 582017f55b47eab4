import { formatTrees } from '../../../../src/cluster/status/tree';

test('a tree keeps its lines joined past commands', () => {
  const children = [
    { name: 'Components', children: [{ name: 'core', state: 'waiting' as const, detail: 'no pod', command: 'look' }] },
    { name: 'note' },
  ];
  expect(formatTrees([{ name: 'Platform', command: 'describe', children }]).split('\n')).toEqual([
    'Platform',
    '│ $ describe',
    '├─ Components',
    '│  └─ core  [waiting]  no pod',
    '│       $ look',
    '└─ note',
  ]);
});
