import { randomUUID } from 'node:crypto';

// Python tells 3.0 from 3 and has integers of any size, and Node 20 has no JSON.rawJSON. So such a number is held as
// text behind a random mark, which no user's text can begin with, and becomes a number again when it is sent.
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]+)"(:?)`, 'g');
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function exactInteger(value: bigint): number | string {
  return Number.isSafeInteger(Number(value)) ? Number(value) : MARK + String(value);
}

export function exactFloat(value: number): number | string {
  if (!Number.isInteger(value)) return value;
  return MARK + String(value).replace(/^-?\d+$/, '$&.0');
}

export function stringifyExact(value: unknown): string {
  const unmark = (_: string, number: string, colon: string): string => (colon ? `"${number}":` : number);
  return JSON.stringify(value).replace(MARKED, unmark);
}

/** `text` must be valid JSON. */
export function parseExact(text: string): unknown {
  const mark = (token: string): string => {
    if (token.startsWith('"')) return token;
    return JSON.stringify(/^-?\d+$/.test(token) ? exactInteger(BigInt(token)) : exactFloat(Number(token)));
  };
  return JSON.parse(text.replace(STRING_OR_NUMBER, mark));
}
