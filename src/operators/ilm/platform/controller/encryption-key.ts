import { randomBytes } from 'node:crypto';
import { CONFIG_MAP, SECRET } from '../../../../core/builtin-types';
import { CNPG_CLUSTER } from '../../../../core/foreign-types';
import { isApiError } from '../../../../kube/errors';
import { stampChild } from '../../../../kube/ssa/stamp';
import { identity } from '../../identity';
import type { KeyDecision } from '../encryption/decide';
import { PUBLIC } from '../encryption/fingerprint';
import { suppliedKey } from '../encryption/sources';
import { isManaged } from '../features';
import { nameOf, WORKLOADS } from '../names';
import { Refusal } from '../refusal';
import { renderExternalKeyRecord, renderKeySecret } from '../render/encryption';
import type { Waiting } from './gates';
import type { Run } from './run';
import { reportWhile } from './unmet';

/** The key exists first, then its record beside the data, and only then a core that uses it. */

const CONDITION = 'EncryptionKeyReady';

export async function settleEncryptionKey(run: Run): Promise<void> {
  const { pass, platform } = run;
  if (run.facts.encryption!.generates) await generateKey(run);
  const { record, refusal, departure } = run.facts.encryption!;
  // A Platform that has only ever had the public key leaves nothing behind.
  const isWorthKeeping =
    record !== PUBLIC ||
    departure ||
    suppliedKey(platform.spec) ||
    pass.get(CONFIG_MAP, nameOf(platform, 'encryptionRecord'));
  if (record && isWorthKeeping && !isManaged(platform.spec, 'database')) {
    await pass.apply([renderExternalKeyRecord(platform, record)], { retain: true });
  }
  reportWhile(run, 'EncryptionKeyBlocked', refusal ? { reason: 'KeyChangeRefused', message: refusal } : undefined);
  reportKey(run);
}

/** A create, and never an apply: whatever the cache says, it cannot replace a key that exists. */
async function generateKey(run: Run): Promise<void> {
  const { pass, platform } = run;
  const secret = renderKeySecret(platform, randomBytes(32).toString('base64url'));
  await pass.client
    .create(SECRET, stampChild(secret, { owner: platform, manager: identity.manager, retain: true }))
    .catch((error: unknown) => (isApiError(error, 409) ? undefined : Promise.reject(error as Error)));
  await run.revise({});
}

function reportKey({ pass, facts }: Run): void {
  const { ref, record, hold, departure } = facts.encryption!;
  const report = (status: boolean, reason: string, message: string): void => {
    pass.setCondition({ type: CONDITION, status, reason, message });
  };
  if (hold) return report(false, 'WaitingForKey', hold.message);
  if (departure) return report(false, 'KeyChanged', departure);
  if (!record) return pass.removeCondition(CONDITION);
  if (record !== PUBLIC) {
    const source = ref ? `Secret ${ref.secret}` : 'your own variable';
    return report(true, 'PrivateKey', `Core has key ${record}, from ${source}. Keep a copy: no backup holds it.`);
  }
  const message =
    'Core encrypts its stored secrets with the key in its public source, so whoever can read the database or a ' +
    'backup can read them. To move to a key of your own, see docs/database.md.';
  report(false, 'PublicKey', message);
}

/** Why the Cluster is not applied. It is never created without its record, nor from facts about another Cluster. */
export function awaitKeyForDatabase({ pass, platform, facts }: Run): Waiting | undefined {
  const live = pass.get(CNPG_CLUSTER, nameOf(platform, 'database'));
  const { record, hold } = facts.encryption!;
  if (live?.metadata.uid === facts.database?.cluster?.metadata.uid && (live ?? (record && !hold))) return undefined;
  return { reason: 'WaitingForKey', message: hold?.message ?? "Waiting for the database's encryption key." };
}

/** Core is never given a key that is in doubt. Where it could otherwise run, a lack of the key is a failure. */
export function requireEncryptionKey(run: Pick<Run, 'platform' | 'facts'>): void {
  const { hold } = run.facts.encryption!;
  const hasDatabase = !isManaged(run.platform.spec, 'database') || run.facts.database?.cluster;
  if (hold?.isFault && hasDatabase) throw new Refusal('EncryptionKeyMissing', hold.message);
}

/** Comes last before the workloads, since a revised render may have seen the key go. */
export function holdCoreForKey(run: Run): void {
  requireEncryptionKey(run);
  if (run.facts.encryption!.hold) run.untouched.add(WORKLOADS.core);
}

/** What `keelson diff` says of a change to the key. */
export function keyGuards({ refusal, departure }: KeyDecision): Waiting[] {
  if (refusal) return [{ reason: 'KeyChangeRefused', message: refusal }];
  return departure ? [{ reason: 'KeyChanged', message: departure }] : [];
}
