import { storedRule } from '../../../../../src/operators/forge/schedule/rrule';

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
