import { FAILSAFE_SCHEMA, type LoadOptions } from 'js-yaml';
import { scalar } from '../../../yaml/kubectl-schema';
import { exactFloat, exactInteger } from './exact-json';

// Forge reads variables as JSON, and failing that as PyYAML does. What JSON cannot carry, such as a date, stays text.
const TRUE = /^(yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(no|No|NO|off|Off|OFF|false|False|FALSE)$/;
const NULL = /^(~|null|Null|NULL|)$/;
const INTEGER = /^[-+]?(0b_*[01][01_]*|0x_*[\da-fA-F][\da-fA-F_]*|0[0-7_]*|[1-9][\d_]*(:[0-5]?\d)*)$/;
const FLOAT = /^(([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*)$/;
const JSON_FLOAT = /^-?\d+(\.\d+)?([eE][-+]?\d+)?$/;

/** The digits of a number in base 60, as in 1:30, or else the one number. */
function placesOf(text: string): string[] {
  return text.replace(/^[-+]|_/g, '').split(':');
}

function integerIn(text: string): unknown {
  if (!INTEGER.test(text)) return undefined;
  const places = placesOf(text).map((place, index) => BigInt(index > 0 ? place : place.replace(/^0(?=\d)/, '0o')));
  const magnitude = places.reduce((sum, place) => sum * 60n + place);
  return exactInteger(text.startsWith('-') ? -magnitude : magnitude);
}

function floatIn(text: string, syntax: RegExp): unknown {
  const magnitude = syntax.test(text) ? placesOf(text).reduce((sum, place) => sum * 60 + Number(place), 0) : NaN;
  return Number.isFinite(magnitude) ? exactFloat(text.startsWith('-') ? -magnitude : magnitude) : undefined;
}

function rulesWith(float: RegExp): LoadOptions {
  const implicit = [
    scalar('null', (text) => (NULL.test(text) ? null : undefined)),
    scalar('bool', (text) => (TRUE.test(text) ? true : FALSE.test(text) ? false : undefined)),
    scalar('int', integerIn),
    scalar('float', (text) => floatIn(text, float)),
    scalar('merge', (text) => (text === '<<' ? text : undefined)),
  ];
  // The tag !!float also takes 3 and 1e3. With `json`, the last of a repeated key counts, as it does in Python.
  const explicit = [scalar('float', (text) => floatIn(text, float) ?? floatIn(text, JSON_FLOAT))];
  return { schema: FAILSAFE_SCHEMA.extend({ implicit, explicit }), json: true };
}

const [YAML_RULES, JSON_RULES] = [rulesWith(FLOAT), rulesWith(JSON_FLOAT)];

/** How Forge reads this text. */
export function rulesFor(text: string): LoadOptions {
  try {
    JSON.parse(text);
    return JSON_RULES;
  } catch {
    return YAML_RULES;
  }
}
