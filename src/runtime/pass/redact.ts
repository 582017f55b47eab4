import { SECRET } from '../../core/builtin-types';
import { isJsonObject } from '../../core/json';
import { isOfType, type KubeObject } from '../../core/objects';

const SECRET_NAME = /(password|passwd|secret|token|credentials?|privatekey|api_?key)$/i;
/** This many consecutive characters of a secret count as a leak, however the rest is escaped or truncated. */
const MIN_LEAK_LENGTH = 6;

/** The text without what it quotes of the object's secret values. */
export function withoutSecretsOf(object: KubeObject, text: string): string {
  const hidden = new Array<boolean>(text.length).fill(false);
  for (const secret of secretsOf(object).filter(Boolean)) {
    const length = Math.min(MIN_LEAK_LENGTH, secret.length);
    for (let start = 0; start + length <= text.length; start++) {
      if (secret.includes(text.slice(start, start + length))) hidden.fill(true, start, start + length);
    }
  }
  return hidden.map((isHidden, at) => (!isHidden ? text[at] : hidden[at - 1] ? '' : '***')).join('');
}

function secretsOf(object: KubeObject): string[] {
  if (!isOfType(object, SECRET)) return secretFields(object, false);
  const decoded = Object.values(object.data ?? {}).map((value) => Buffer.from(value, 'base64'));
  const plain = Object.values(object.stringData ?? {}).map((value) => Buffer.from(value));
  return [...decoded, ...plain].flatMap((bytes) => [bytes.toString(), bytes.toString('base64')]);
}

/** Fields and variables that are named like a secret, such as a realm's `credentials` or a pod's `DB_PASSWORD`. */
function secretFields(value: unknown, isSecret: boolean): string[] {
  if (typeof value === 'string') return isSecret ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => secretFields(item, isSecret));
  if (!isJsonObject(value)) return [];
  const holdsSecret = isSecret || (typeof value.name === 'string' && SECRET_NAME.test(value.name));
  return Object.entries(value).flatMap(([key, item]) =>
    secretFields(item, key === 'value' ? holdsSecret : SECRET_NAME.test(key) && !isJsonObject(item)),
  );
}
