import * as yaml from 'js-yaml';

// kubectl reads plain scalars by neither YAML 1.1 nor 1.2, but by a mix of both. These are its rules.
const TRUE = /^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;
const NULL = /^(~|null|Null|NULL|)$/;
const INTEGER = /^[-+]?(0[xX][\da-fA-F]+|0[oO]?[0-7]+|0[bB][01]+|0|[1-9]\d*)$/;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$/;

function numberIn(text: string): number | undefined {
  if (!/^[-+.\d]/.test(text)) return undefined;
  const digits = text.replaceAll('_', '');
  if (!INTEGER.test(digits)) return FLOAT.test(digits) && isFinite(Number(digits)) ? Number(digits) : undefined;
  const magnitude = Number(digits.replace(/^[-+]/, '').replace(/^0(?=[0-7])/, '0o'));
  return digits.startsWith('-') && magnitude !== 0 ? -magnitude : magnitude;
}

/** A type of scalar, for whatever text `read` gives a value. */
export function scalar(tag: string, read: (text: string) => unknown): yaml.Type {
  return new yaml.Type(`tag:yaml.org,2002:${tag}`, {
    kind: 'scalar',
    resolve: (text: string | null) => read(text ?? '') !== undefined,
    construct: (text: string | null) => read(text ?? ''),
  });
}

const boolean = (text: string): boolean | undefined => (TRUE.test(text) ? true : FALSE.test(text) ? false : undefined);

/** Reads as kubectl does: `0644` is 420, `on` is true, and a date is text. */
export const READ_SCHEMA: yaml.Schema = yaml.FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar('null', (text) => (NULL.test(text) ? null : undefined)),
    scalar('bool', boolean),
    scalar('int', numberIn),
    scalar('merge', (text) => (text === '<<' ? text : undefined)),
  ],
  explicit: [scalar('float', numberIn)],
});

/** Quotes every string that kubectl, a YAML 1.1 reader or a YAML 1.2 reader would take for something else. */
export const WRITE_SCHEMA: yaml.Schema = yaml.DEFAULT_SCHEMA.extend({
  implicit: [scalar('kubectl', (text) => (/^(=|\d{4}-\d\d?-\d\d?([Tt ].*)?)$/.test(text) ? text : numberIn(text)))],
});
