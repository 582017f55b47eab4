import type { Input } from '../../../definition/kind';
import type { Pass } from '../../../runtime/pass/pass';
import type { Reports } from '../../../core/conditions';
import type { KubeObject } from '../../../core/objects';
import { readSecretKey } from './content';

const CONDITION = 'InputsHaveWhiteSpace';

/** What the table of a kind that is checked must list. */
type WhiteSpaceTable = {
  conditions: Record<typeof CONDITION, string>;
  reasons: Record<'StrayWhiteSpace', { meaning: string }>;
};

/** The fields that name a login or a key. Certificates and mounted files end in a line break, and should. */
const LOGINS_AND_KEYS = /(credentials|password|key|(key|token|bootstrap)SecretRef)(\.secretRef)?$/i;

/** `echo` and editors add a line break or a byte-order mark, which then is part of the value. */
export function hasStrayWhiteSpace(value: string | undefined): boolean {
  return value !== value?.trim();
}

/**
 * Checks the logins and keys among the inputs, and the given fields of the spec. The values are still passed on as they
 * are: a server may expect exactly them, and data may be encrypted with them.
 */
export async function reportWhiteSpace(
  pass: Pass<KubeObject & Reports<WhiteSpaceTable>>,
  inputs: readonly Input[],
  fields: Readonly<Record<string, string | undefined>> = {},
): Promise<void> {
  const places = new Set(Object.keys(fields).filter((field) => hasStrayWhiteSpace(fields[field])));
  for (const { name, keys } of inputs.filter(({ kind, field }) => kind === 'Secret' && LOGINS_AND_KEYS.test(field))) {
    for (const key of keys) {
      if (hasStrayWhiteSpace(await readSecretKey(pass, name, key))) places.add(`key ${key} of Secret ${name}`);
    }
  }
  if (places.size === 0) return pass.removeCondition(CONDITION);

  const message =
    `These begin or end with white space, which counts as part of the value: ${[...places].join(', ')}. ` +
    'Remove it, unless a server or encrypted data already depends on it.';
  pass.setCondition({ type: CONDITION, status: true, reason: 'StrayWhiteSpace', message });
  pass.event('Warning', 'StrayWhiteSpace', message);
}
