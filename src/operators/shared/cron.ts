import { UserError } from '../../core/errors';

/** A schedule in UTC, in the dialect that Velero and CloudNativePG read. */
export interface Cron {
  /** Six fields, seconds first. */
  readonly fields: readonly string[];
  /** The values that each field allows. */
  readonly values: readonly ReadonlySet<number>[];
}

interface Field {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  readonly words?: readonly string[];
}

const FIELDS: readonly Field[] = [
  { name: 'second', min: 0, max: 59 },
  { name: 'minute', min: 0, max: 59 },
  { name: 'hour', min: 0, max: 23 },
  { name: 'day of month', min: 1, max: 31 },
  { name: 'month', min: 1, max: 12, words: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { name: 'day of week', min: 0, max: 6, words: 'sun mon tue wed thu fri sat'.split(' ') },
];

const SHORTHANDS = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
]);

const DAY_MS = 86_400_000;
/** Eight years can pass between one 29 February and the next. */
const LONGEST_GAP_DAYS = 8 * 366;

/** Reads five fields (minute first), six (second first) or a shorthand such as `@daily`. */
export function parseCron(text: string): Cron {
  const refuse = (reason: string): never => {
    throw new UserError(`${JSON.stringify(text)} is not a schedule: ${reason}`);
  };
  const given = (SHORTHANDS.get(text.trim()) ?? text).trim().split(/\s+/);
  if (/^(CRON_)?TZ=/.test(given[0]!)) refuse('schedules are in UTC; remove the time zone');
  if (given.length !== 5 && given.length !== 6) {
    refuse('give five fields, such as "30 2 * * *", or six with the second first');
  }
  const fields = given.length === 5 ? ['0', ...given] : given;
  const values = FIELDS.map(
    (field, index) => new Set(fields[index]!.split(',').flatMap((term) => expand(term, field, refuse))),
  );
  const cron = { fields, values };
  if (Number.isNaN(nextRun(cron, 0))) refuse('that day never comes in that month');
  return cron;
}

function expand(term: string, { name, min, max, words = [] }: Field, refuse: (reason: string) => never): number[] {
  const valueOf = (word: string): number => {
    const value = /^\d+$/.test(word) ? Number(word) : min + words.indexOf(word.toLowerCase());
    return value >= min && value <= max ? value : refuse(`the ${name} must be from ${min} to ${max}, not "${word}"`);
  };
  // Otherwise "0 2 * * ? *", which elsewhere ends with the year and runs daily, would run every hour.
  if (term.startsWith('?') && !name.startsWith('day')) {
    refuse(`"?" cannot stand for the ${name}; six fields start with the second, and have no year`);
  }
  const [, from, to, step] =
    /^(?:[*?]|(\w+)(?:-(\w+))?)(?:\/([1-9]\d*))?$/.exec(term) ?? refuse(`cannot read "${term}" as the ${name}`);
  const first = from ? valueOf(from) : min;
  const last = to ? valueOf(to) : from && !step ? first : max;
  if (first > last) refuse(`the range "${term}" runs backwards`);
  const stride = Number(step ?? 1);
  return Array.from({ length: Math.floor((last - first) / stride) + 1 }, (_, index) => first + index * stride);
}

/** The form for CloudNativePG, which would read five fields as starting with the second. */
export function toSixFields({ fields }: Cron): string {
  return fields.join(' ');
}

/** The form for Velero and CronJobs. */
export function toFiveFields({ fields, values: [seconds] }: Cron): string {
  if (seconds!.size > 1 || !seconds!.has(0)) {
    throw new UserError(`"${fields.join(' ')}" names seconds, which this scheduler lacks; make the first field 0`);
  }
  return fields.slice(1).join(' ');
}

/** The first run later than `after`. Both are in milliseconds since 1970. */
export function nextRun(cron: Cron, after: number): number {
  const [seconds, minutes, hours] = cron.values.map((values) => [...values].sort((a, b) => a - b));
  const today = Math.floor(after / DAY_MS) * DAY_MS;
  for (let day = today; day <= today + LONGEST_GAP_DAYS * DAY_MS; day += DAY_MS) {
    if (!runsOn(cron, new Date(day))) continue;
    for (const hour of hours!) {
      for (const minute of minutes!) {
        const start = day + (hour * 60 + minute) * 60_000;
        const second = seconds!.find((candidate) => start + candidate * 1000 > after);
        if (second !== undefined) return start + second * 1000;
      }
    }
  }
  return NaN;
}

function runsOn({ fields, values: [, , , days, months, weekdays] }: Cron, date: Date): boolean {
  const matches = [days!.has(date.getUTCDate()), weekdays!.has(date.getUTCDay())];
  // When both day fields are restricted, cron runs on a day that matches either.
  const bothRestricted = [fields[3]!, fields[5]!].every((field) => !/^[*?](\/1)?$/.test(field));
  return months!.has(date.getUTCMonth() + 1) && (bothRestricted ? matches.some(Boolean) : matches.every(Boolean));
}
