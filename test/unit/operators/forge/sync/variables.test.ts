import { stringifyExact } from '../../../../../src/operators/forge/backend/exact-json';
import { checkVariables, extraData, parseVariables } from '../../../../../src/operators/forge/sync/variables';

test.each([
  ['\uFEFF# note\r\nb: [2]\r\na: 1\r\n', { a: 1, b: [2] }, false, true],
  ['{"a": 1}', 'a: 1', false, true],
  ['---\n', {}, false, true],
  [undefined, { a: 1 }, false, false],
  ['a: 1', '{', false, false],
  ['word: x', { word: '$encrypted$' }, false, true],
  ['word: x', { word: '$encrypted$' }, true, false],
])('compares the extra data %j with %j', (text, held, edited, same) => {
  expect(extraData(text, edited).isHeld({ extra_data: held })).toBe(same);
});

// Each result is the value that PyYAML 6.0.3 gives.
test.each([
  ...['y', 'n', '08', '012345678901', '1234e56', '1.5e3', '0o17', '-.5', '1:60'].map((text) => [text, `"${text}"`]),
  ['yes', 'true'],
  ['Off', 'false'],
  ['~', 'null'],
  ['0644', '420'],
  ['-0x1F', '-31'],
  ['1_000', '1000'],
  ['1:08', '68'],
  ['1:30.5', '90.5'],
  ['3.0', '3.0'],
  ['1.5e+3', '1500.0'],
  ['1.0e+30', '1e+30'],
  ['!!float 3', '3.0'],
  ['"3.0"', '"3.0"'],
  ['12345678901234567891', '12345678901234567891'],
  ['{3.0: a, b: 1, b: 2}', '{"3.0":"a","b":2}'],
  ['[&a {b: 2.0}, {<<: *a}]', '[{"b":2.0},{"b":2.0}]'],
])('reads the YAML %s as Forge does', (text, json) => {
  expect(stringifyExact(parseVariables(`v: ${text}`))).toBe(`{"v":${json}}`);
});

test('reads JSON as JSON, where an exponent needs no dot', () => {
  const text = '{"a": 1e3, "b": 12345678901234567891, "c": "say \\"3.0\\"", "d": 1e-7}';
  expect(stringifyExact(parseVariables(text))).toBe(
    '{"a":1000.0,"b":12345678901234567891,"c":"say \\"3.0\\"","d":1e-7}',
  );
});

test("refuses !unsafe, as Forge's parser does, so that the text does not lose its mark unnoticed", () => {
  expect(checkVariables('v: !unsafe "{{ x }}"', [])).toMatchObject([
    { message: expect.stringContaining('unknown tag') },
  ]);
});
