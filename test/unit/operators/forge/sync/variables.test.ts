import { typedInputs } from '../../../../../src/operators/forge/credential/inputs';
import { storedRule } from '../../../../../src/operators/forge/schedule/rrule';
import { changes } from '../../../../../src/operators/forge/sync/fields';
import { lookUp } from '../../../../../src/operators/forge/sync/lookup';
import { extraData } from '../../../../../src/operators/forge/sync/variables';
import { CREDENTIAL_TYPES } from '../../../../support/forge/credentials';
import { ForgeDouble } from '../../../../support/forge/double';
import { inProcess } from '../../../../support/forge/in-process';

test('sends only what differs from the text as Forge stores it, and clears with empty values', () => {
  const row = { variables: 'a: 1', limit: 'web', credential: 4, forks: 0 };
  expect(changes({ variables: ' a: 1\r\n\x85', limit: '', credential: null, forks: 0 }, row)).toEqual({
    limit: '',
    credential: null,
  });
});

test.each([
  ['DTSTART:20270101T000000Z', '20270601T120000', '20270601T120000Z'],
  ['DTSTART;TZID=Europe/Amsterdam:20270101T000000', '20270601T120000', '20270601T100000Z'],
  ['DTSTART;TZID=Europe/Amsterdam:20270101T000000', '20270328T030000', '20270328T010000Z'],
  ['DTSTART;TZID=America/New_York:20270101T000000', '20271107T013000', '20271107T053000Z'],
  ['DTSTART;TZID=Asia/Kolkata:20270101T000000', '20270601T000000', '20270531T183000Z'],
  ['DTSTART;TZID=Asia/Kolkata:20270101T000000', '20270601T000000Z', '20270601T000000Z'],
  ['DTSTART;TZID=No/Where:20270101T000000', '20270601T000000', '20270601T000000'],
])('stores a rule from %s until %s as Forge does', (start, until, expected) => {
  const rule = (end: string) => `RRULE:FREQ=DAILY;UNTIL=${end};INTERVAL=1`;
  expect(storedRule(`${start}\n  ${rule(until)}\n`)).toBe(`${start} ${rule(expected)}`);
});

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

describe('credential inputs', () => {
  const typed = (type: string, values: object) =>
    typedInputs(new Map(Object.entries(values)), {
      id: 1,
      ...CREDENTIAL_TYPES.find(({ name }) => name.startsWith(type)),
    });

  test('take their declared types, and text stays untrimmed', () => {
    expect(typed('Network', { authorize: 'True\n', password: 'true\n' })).toEqual({
      authorize: true,
      password: 'true\n',
    });
    expect(typed('HashiCorp', { api_version: '' })).toEqual({ api_version: 'v1' });
  });

  test('are refused without their value being quoted', () => {
    expect(() => typed('Network', { authorize: 'hunter2' })).toThrow(
      /^Set the input "authorize" to one of: true, false\.$/,
    );
    expect(() => typed('Machine', { pasword: 'hunter2' })).toThrow(/no input "pasword"; did you mean "password"\?$/);
  });
});

describe('a reference', () => {
  const double = new ForgeDouble();
  const [a, b, c] = [...'abc'].map((name) => double.create('organizations', { name }).id);
  const inventory = (name: string, organization: number) => double.create('inventories', { name, organization }).id;
  const [inA, inB, onlyInB, plusses] = [inventory('x', a), inventory('x', b), inventory('y', b), inventory('C++b', a)];
  const idOf = async (name: string, scope = {}) => (await lookUp(inProcess(double), 'inventories', name, scope)).id;

  test('is looked up in its own organisation', async () => {
    expect([await idOf('x', { organization: a, linked: [inB] }), await idOf('x', { organization: b })]).toEqual([
      inA,
      inB,
    ]);
    await expect(idOf('y', { organization: a })).rejects.toThrow('write "y++ORGANIZATION"');
  });

  test('leaves it only when qualified, already linked, or given no organisation', async () => {
    expect(await idOf('x++b', { organization: a })).toBe(inB);
    expect(await idOf('C++b', { organization: a })).toBe(plusses);
    expect(await idOf('x', { organization: c, linked: [inB] })).toBe(inB);
    expect(await idOf('y')).toBe(onlyInB);
    await expect(idOf('x')).rejects.toThrow(`more than one inventory named "x" (ids ${inA}, ${inB})`);
  });
});
