import { parseAttributes } from '../../../../../src/operators/ilm/connector/auth-attributes';

test.each([
  ['\uFEFF[\r\n{"name": "a", "content": [1]}]\r\n', [{ name: 'a', content: [1] }]],
  ['hunter2', undefined],
  ['{"name": "a", "content": 1}', undefined],
  ['[{"name": "a"}]', undefined],
  ['[null]', undefined],
])('the authAttributes %j are %j', (text, attributes) => expect(parseAttributes(text)).toEqual(attributes));
