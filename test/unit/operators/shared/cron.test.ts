import { nextRun, parseCron, toFiveFields, toSixFields } from '../../../../src/operators/shared/cron';

test.each([
  ['30 2 * * *', '2026-03-01T02:29:59Z', '2026-03-01T02:30:00Z'],
  ['30 2 * * *', '2026-03-01T02:30:00Z', '2026-03-02T02:30:00Z'],
  ['*/20 * * * * *', '2026-12-31T23:59:45Z', '2027-01-01T00:00:00Z'],
  ['5/15 9-17 * * MON-fri', '2026-03-06T17:50:00Z', '2026-03-09T09:05:00Z'],
  ['0 0 13 * 5', '2026-01-09T00:00:00Z', '2026-01-13T00:00:00Z'],
  ['0 0 ? jun,dec sun', '2026-01-01T00:00:00Z', '2026-06-07T00:00:00Z'],
  ['0 0 29 2 *', '2096-03-01T00:00:00Z', '2104-02-29T00:00:00Z'],
  [' @weekly\n', '2026-03-02T00:00:00Z', '2026-03-08T00:00:00Z'],
])('%j after %s runs at %s', (text, after, expected) => {
  expect(nextRun(parseCron(text), Date.parse(after))).toBe(Date.parse(expected));
});

test('converts between five fields and six', () => {
  expect(toSixFields(parseCron('0 1 * * *'))).toBe('0 0 1 * * *');
  expect(toFiveFields(parseCron('0  0 1 * * *'))).toBe('0 1 * * *');
  expect(() => toFiveFields(parseCron('30 0 1 * * *'))).toThrow('names seconds');
});

test.each([
  ['', 'give five fields'],
  ['@every 1h', 'give five fields'],
  ['60 * * * *', 'the minute must be from 0 to 59'],
  ['0 0 * * 7', 'the day of week must be from 0 to 6'],
  ['0 0 * foo *', 'the month must be from 1 to 12, not "foo"'],
  ['*/0 * * * *', 'cannot read "*/0" as the minute'],
  ['0 5-1 * * *', 'runs backwards'],
  ['0 2 * * ? *', 'have no year'],
  ['0 2 ? * 1 *', 'have no year'],
  ['0 0 30 2 *', 'never comes'],
  ['CRON_TZ=Europe/Prague 0 1 * * *', 'in UTC'],
])('refuses %j', (text, reason) => {
  expect(() => parseCron(text)).toThrow(reason);
});
