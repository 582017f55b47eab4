import { extraData } from '../../../../../src/operators/forge/sync/variables';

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
