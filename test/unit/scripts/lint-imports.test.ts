import { join } from 'node:path';
import { Linter } from 'eslint';
import imports from '../../../scripts/lint-imports';
import { scratch } from '../../support/scratch';

const PICTURE = 'cli → operators/a, operators/b → kube → core\n';
const cwd = scratch({
  'src/cli/main.ts': "import '../operators/a';",
  'src/operators/a/index.ts': "import type { B } from '../../kube/client';",
  'src/operators/b/index.ts': '',
  'src/kube/client.ts': "export * from './watch';",
  'src/kube/watch.ts': '',
  'src/core/json.ts': '',
  'imports/foreign.ts': '',
});

function lint(file: string, text: string, rules: Linter.RulesRecord): string[] {
  const config = { files: ['**/*.ts'], plugins: { imports }, rules };
  return new Linter({ cwd }).verify(text, config, join(cwd, 'src', file)).map(({ message }) => message);
}

test.each([
  ['cli/main.ts', "import '../core/json';", undefined],
  ['kube/client.ts', "import './watch'; import '../../imports/foreign'; import 'node:fs';", undefined],
  ['core/json.ts', "import '../kube/watch';", 'src/core may not import from src/kube'],
  ['core/json.ts', "require('../kube/watch');", 'src/core may not import from src/kube'],
  ['operators/b/index.ts', "import '../a';", 'src/operators/b may not import from src/operators/a'],
  ['unlisted/new.ts', "import '../core/json';", 'src/unlisted may not import from src/core'],
])('the direction of an import in %s: %s', (file, text, problem) => {
  const messages = lint(file, text, { 'imports/direction': ['error', PICTURE] });
  expect(messages).toEqual(problem ? [expect.stringContaining(problem)] : []);
});

test('a circle is named, also where it goes through a type or an export', () => {
  const rules = { 'imports/no-circle': 'error' } as const;
  expect(lint('kube/watch.ts', "import '../core/json';", rules)).toEqual([]);
  expect(lint('kube/watch.ts', "import '../cli/main';", rules)).toEqual([
    expect.stringContaining('src/cli/main.ts → src/operators/a/index.ts → src/kube/client.ts → src/kube/watch.ts'),
  ]);
});
