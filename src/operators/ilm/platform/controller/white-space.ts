import { readSecretKey } from '../../shared/content';
import { needsOf } from '../needs';
import type { Run } from './run';

const CONDITION = 'InputsHaveWhiteSpace';

/** The fields that name a login or a key. Certificates and mounted files end in a line break, and should. */
const LOGINS_AND_KEYS = /(credentials|password|key|keySecretRef|bootstrapSecretRef)(\.secretRef)?$/i;

/** `echo` and editors add a line break or a byte-order mark, which then is part of the value. */
export function hasStrayWhiteSpace(value: string): boolean {
  return value !== value.trim();
}

/** The values are still passed on as they are: a server may expect exactly them, and data may be encrypted with them. */
export async function reportWhiteSpace({ pass, platform }: Run): Promise<void> {
  const { inputs = [] } = needsOf(platform);
  const places = new Set<string>();
  for (const { name, keys } of inputs.filter(({ kind, field }) => kind === 'Secret' && LOGINS_AND_KEYS.test(field))) {
    for (const key of keys) {
      if (hasStrayWhiteSpace((await readSecretKey(pass, name, key)) ?? '')) places.add(`key ${key} of Secret ${name}`);
    }
  }
  const { enabled, username = '' } = platform.spec.registerAdmin ?? {};
  if (enabled && hasStrayWhiteSpace(username)) places.add('spec.registerAdmin.username');
  if (places.size === 0) return pass.removeCondition(CONDITION);

  const message =
    `These begin or end with white space, which counts as part of the value: ${[...places].join(', ')}. ` +
    'Remove it, unless a server or encrypted data already depends on it.';
  pass.setCondition({ type: CONDITION, status: true, reason: 'StrayWhiteSpace', message });
  pass.event('Warning', 'StrayWhiteSpace', message);
}
