/** What decoding an object into Go types, and encoding it again, does to it. */

/** Drops the empty values that `omitempty` drops. Structs stay, however empty, and so do the fields named in `kept`. */
export function omitEmpty(block: any, kept: string[] = []): any {
  const isEmpty = (value) => value === '' || value === false || value === 0 || value?.length === 0;
  const isBlock = (value) => typeof value === 'object' && !Array.isArray(value);
  return Object.fromEntries(
    Object.entries(block)
      .filter(([key, value]) => kept.includes(key) || !isEmpty(value))
      .map(([key, value]) => [key, isBlock(value) && !kept.includes(key) ? omitEmpty(value, kept) : value]),
  );
}

const DECIMAL = ['m', '', 'k', 'M', 'G', 'T'];
const BINARY = ['', 'Ki', 'Mi', 'Gi', 'Ti'];

/** An amount in thousandths. */
export function thousandths(amount: string | number): number {
  const [, digits, suffix] = /^([\d.]+)(\D*)$/.exec(String(amount))!;
  const scale = suffix.endsWith('i') ? 1000 * 1024 ** BINARY.indexOf(suffix) : 1000 ** DECIMAL.indexOf(suffix);
  return Math.round(Number(digits) * scale);
}

/** An amount as Go writes it: text, with no fraction, in the largest unit of its family that allows that. */
export function canonicalAmount(amount: string | number): string {
  const isBinary = String(amount).endsWith('i');
  const [step, suffixes] = isBinary ? [1024, BINARY] : [1000, DECIMAL];
  let [count, unit] = [thousandths(amount) / (isBinary ? 1000 : 1), 0];
  if (count === 0) return '0';
  while (count % step === 0 && unit < suffixes.length - 1) [count, unit] = [count / step, unit + 1];
  return `${count}${suffixes[unit]}`;
}
