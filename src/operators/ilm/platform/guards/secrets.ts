import type { Input } from '../../../../definition/kind';
import { textOf } from '../../shared/content';
import type { PlatformState } from '../decision/observation';
import { isManaged, userCaBundle } from '../features';
import { TRUSTED_CERTIFICATES_SECRET } from '../names';
import { needsOf } from '../needs';
import { certificatesIn } from '../sign-in/x509';
import type { Cause } from '../status/report';

const CREDENTIALS = ['spec.messaging.credentials', 'spec.database.credentials'];
const AUTHORITIES = ['spec.messaging.tls.caSecretRef', 'spec.database.tls.caSecretRef'];

/** What is wrong with a Secret that the user supplies, if anything is. */
function problemWith({ facts }: PlatformState, { name, keys, field }: Input): string | undefined {
  const data = facts.secret(name)?.data;
  if (!data) return `${field} names Secret ${name}, which does not exist. Create it.`;
  const missing = keys.find((key) => !Object.hasOwn(data, key));
  return missing && `${field} needs the key ${missing} of Secret ${name}. Add it.`;
}

/** Nothing can run without the logins and CAs of an external database and broker. */
export function missingCredentials(state: PlatformState): Cause | undefined {
  const { inputs = [] } = needsOf(state.platform);
  const logins = CREDENTIALS.flatMap((field) => inputs.filter((input) => input.field === field));
  const authorities = inputs.filter(({ field }) => AUTHORITIES.includes(field));
  const message = [
    ...logins.map((input) => problemWith(state, input)),
    ...authorities.map((input) => problemWith(state, input) ?? unreadableCertificate(state, input)),
  ].find(Boolean);
  return message ? { reason: 'MissingSecret', message } : undefined;
}

function unreadableCertificate({ facts }: PlatformState, { name, keys: [key], field }: Input): string | undefined {
  if (certificatesIn(textOf(facts.secret(name)?.data, key!)).length > 0) return undefined;
  return `${field} needs a certificate in PEM under the key ${key} of Secret ${name}, and none can be read there.`;
}

export function missingTrustedCertificates(state: PlatformState): Cause | undefined {
  if (!state.rendered.pendingSecrets.includes(TRUSTED_CERTIFICATES_SECRET)) return undefined;
  const { secret, key } = userCaBundle(state.platform.spec)!;
  const input = { kind: 'Secret', name: secret, keys: [key], field: 'spec.common.trustedCertificates' } as const;
  return { reason: 'TrustedCertsError', message: problemWith(state, input)! };
}

/** Core is never given a key that is in doubt. Where it could otherwise run, a missing key is a failure. */
export function missingEncryptionKey({ platform, facts }: PlatformState): Cause | undefined {
  const { hold } = facts.encryption!;
  const hasDatabase = !isManaged(platform.spec, 'database') || facts.database?.cluster;
  return hold?.isFault && hasDatabase ? { reason: 'EncryptionKeyMissing', message: hold.message } : undefined;
}

export function encryptionKeyReplaced({ facts }: PlatformState): Cause | undefined {
  const { refusal } = facts.encryption!;
  return refusal ? { reason: 'KeyChangeRefused', message: refusal } : undefined;
}

export function encryptionKeyOverridden({ facts }: PlatformState): Cause | undefined {
  const { mismatch } = facts.encryption!;
  return mismatch ? { reason: 'KeyChanged', message: mismatch } : undefined;
}
