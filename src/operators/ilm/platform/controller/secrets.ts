import type { Input } from '../../../../definition/kind';
import { textOf } from '../../shared/content';
import { userCaBundle } from '../features';
import { AUTH_DB_SECRET, TRUSTED_CERTIFICATES_SECRET } from '../names';
import { needsOf } from '../needs';
import { Refusal } from '../refusal';
import { certificatesIn } from '../sign-in/x509';
import type { Run } from './run';

const CREDENTIALS = ['spec.messaging.credentials', 'spec.database.credentials'];
const AUTHORITIES = ['spec.messaging.tls.caSecretRef', 'spec.database.tls.caSecretRef'];

/** What is wrong with a Secret that the user supplies, if anything is. */
function shortfall({ facts }: Pick<Run, 'facts'>, { name, keys, field }: Input): string | undefined {
  const data = facts.secret(name)?.data;
  if (!data) return `${field} names Secret ${name}, which does not exist. Create it.`;
  const missing = keys.find((key) => !Object.hasOwn(data, key));
  return missing && `${field} needs the key ${missing} of Secret ${name}. Add it.`;
}

/** Nothing can run without the logins and CAs of an external database and broker. */
export function requireCredentials(run: Pick<Run, 'platform' | 'facts'>): void {
  const { inputs = [] } = needsOf(run.platform);
  for (const input of CREDENTIALS.flatMap((field) => inputs.filter((each) => each.field === field))) {
    const message = shortfall(run, input);
    if (message) throw new Refusal('MissingSecret', message);
  }
  for (const input of inputs.filter(({ field }) => AUTHORITIES.includes(field))) {
    const message = shortfall(run, input) ?? lackOfCertificate(run, input);
    if (message) throw new Refusal('MissingSecret', message);
  }
}

function lackOfCertificate({ facts }: Pick<Run, 'facts'>, { name, keys: [key], field }: Input): string | undefined {
  if (certificatesIn(textOf(facts.secret(name)?.data, key!)).length > 0) return undefined;
  return `${field} needs a certificate in PEM under the key ${key} of Secret ${name}, and none can be read there.`;
}

export function requireTrustedCertificates(run: Pick<Run, 'platform' | 'facts' | 'rendered'>): void {
  const { platform, rendered } = run;
  if (rendered.pendingSecrets.includes(TRUSTED_CERTIFICATES_SECRET)) {
    const { secret, key } = userCaBundle(platform.spec)!;
    const input = { kind: 'Secret', name: secret, keys: [key], field: 'spec.common.trustedCertificates' } as const;
    throw new Refusal('TrustedCertsError', shortfall(run, input)!);
  }
}

export async function applyTrustedCertificates(run: Run): Promise<void> {
  requireTrustedCertificates(run);
  await run.pass.apply(run.rendered.secrets.filter(({ metadata }) => metadata.name === TRUSTED_CERTIFICATES_SECRET));
}

export async function applyAuthDatabase({ pass, rendered }: Run): Promise<void> {
  await pass.apply(rendered.secrets.filter(({ metadata }) => metadata.name === AUTH_DB_SECRET));
}
