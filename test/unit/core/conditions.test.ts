import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { conditionsPage, SECTIONS } from '../../../scripts/generate/condition-reference';
import { bundleOperator } from '../../../src/definition/install/bundle';
import { PACKAGE_ROOT } from '../../../src/definition/package';
import { OPERATORS } from '../../support/operators';

/** The source in these folders of src/, without the tables. */
function sourceIn(...folders: string[]): string {
  return folders
    .map((folder) => join(PACKAGE_ROOT, 'src', folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(file, 'utf8'))
    .filter((text) => !text.includes('satisfies ConditionTable'))
    .join('\n');
}

test('every shipped kind has one section of the reference', () => {
  const shipped = OPERATORS.flatMap(({ kinds }) => kinds.map(({ type }) => type.kind));
  expect(SECTIONS.flatMap(({ kinds }) => kinds).sort()).toEqual(shipped.sort());
});

// The compiler refuses what a table lacks, but says nothing of an entry that has outlived its use.
test.each(SECTIONS)('the code still names every entry of: $title', ({ kinds, table }) => {
  const operator = OPERATORS.find((each) => each.kinds.some(({ type }) => kinds.includes(type.kind)));
  const source = operator
    ? sourceIn(`operators/${operator.name}`, 'operators/shared', 'runtime/pass')
    : sourceIn('operators/chart', 'runtime/pass');
  const names = Object.keys({ ...table.conditions, ...table.reasons });
  expect(names.filter((name) => !source.includes(`'${name}'`))).toEqual([]);
});

test.each(OPERATORS)('no table is in the bundle of $name', (operator) => {
  const code = bundleOperator(operator).code.toString();
  expect(code).toMatch(/reason:"InvalidSpec"|"InvalidSpec",/);
  expect(code).not.toMatch(/\{meaning:/);
});

test('the reference lists reasons by name, with a remedy or with none', () => {
  const table = {
    conditions: { Ready: 'It works.' },
    reasons: { Fine: { meaning: 'All is well.' }, Broken: { meaning: 'It failed.', remedy: 'Run `a | b`.' } },
  };
  const lines = conditionsPage([{ title: 'New kind', kinds: [], table }]).split('\n');
  expect(lines).toContain('- [New kind](#new-kind)');
  expect(lines.filter((line) => line.startsWith('| `'))).toEqual([
    '| `Ready` | It works. |',
    '| `Broken` | It failed. | Run `a \\| b`. |',
    '| `Fine` | All is well. | None. |',
  ]);
});
