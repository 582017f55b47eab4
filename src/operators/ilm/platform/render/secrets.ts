import type { Secret } from 'kubernetes-types/core/v1';
import { SECRET } from '../../../../core/builtin-types';
import type { Wire } from '../../../../core/objects';
import { textOf } from '../../shared/content';
import { type DatabaseConnection, databaseOf } from '../connections';
import { isManaged, type KeyRef, userCaBundle } from '../features';
import { AUTH_DB_SECRET, nameOf, OIDC_SECRET_KEY, TRUSTED_CERTIFICATES_SECRET } from '../names';
import type { Platform, PlatformSpec } from '../schema';
import { brokerTrustStore } from './broker-tls';
import { type ComposedSecret, type Context, header } from './context';
import { bareHost } from './ports';
import { composesBundle, trustedPem } from './trust';
import { DATABASE_CA_FILE } from './components/wiring';

export const CONNECTION_STRING_KEY = 'connection-string';
const NPGSQL_MODES = { prefer: 'Prefer', require: 'Require', 'verify-ca': 'VerifyCA', 'verify-full': 'VerifyFull' };

/** The CA bundle that core and auth get. */
export function trustedBundle(spec: PlatformSpec): KeyRef | undefined {
  return composesBundle(spec) ? { secret: TRUSTED_CERTIFICATES_SECRET, key: 'ca.crt' } : userCaBundle(spec);
}

/** An ADO.NET connection string, in which a quoted value doubles its quotation marks. */
function connectionString({ host, port, name, tls }: DatabaseConnection, username: string, password: string): string {
  const settings = {
    Host: bareHost(host),
    Port: String(port),
    Username: username,
    Password: password,
    Database: name,
    Pooling: 'true',
    ...(tls && { 'SSL Mode': NPGSQL_MODES[tls.mode] }),
    ...(tls?.ca && { 'Root Certificate': DATABASE_CA_FILE }),
  };
  const quoted = (value: string): string =>
    /[;='"\s\p{Cc}]/u.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
  return Object.entries(settings)
    .map(([setting, value]) => `${setting}=${quoted(value)}`)
    .join(';');
}

function authDatabase(context: Context): ComposedSecret {
  const database = databaseOf(context.platform);
  const source = context.secret(database.login.secret);
  const username = textOf(source?.data, database.login.usernameKey);
  const password = textOf(source?.data, database.login.passwordKey);
  const complete = username !== undefined && password !== undefined;
  const value = complete ? connectionString(database, username, password) : undefined;
  return { name: AUTH_DB_SECRET, component: 'auth', key: CONNECTION_STRING_KEY, value, checksumKey: source?.uid ?? '' };
}

function trustedCertificates(context: Context): ComposedSecret[] {
  if (!composesBundle(context.spec)) return [];
  const name = TRUSTED_CERTIFICATES_SECRET;
  return [{ name, component: name, key: 'ca.crt', value: trustedPem(context), checksumKey: '' }];
}

function oidcClient(context: Context): ComposedSecret[] {
  const { platform, spec } = context;
  if (!isManaged(spec, 'keycloak')) return [];
  const name = nameOf(platform, 'oidcSecret');
  const value = context.oidcClientSecret ?? textOf(context.secret(name)?.data, OIDC_SECRET_KEY);
  // Keycloak draws the value at random, so it cannot be guessed from a checksum whose key is known.
  return [{ name, component: 'core', key: OIDC_SECRET_KEY, value, checksumKey: platform.metadata.uid ?? '' }];
}

export function composeSecrets(context: Context): ComposedSecret[] {
  return [authDatabase(context), ...trustedCertificates(context), ...oidcClient(context), ...brokerTrustStore(context)];
}

export function renderSecrets(platform: Platform, composed: readonly ComposedSecret[]): Wire<Secret>[] {
  return composed.flatMap(({ name, component, key, value }) => {
    if (value === undefined) return [];
    const { metadata, ...start } = header(platform, SECRET, name, name);
    const labels = { ...metadata.labels, 'app.kubernetes.io/component': component };
    const data = { [key]: Buffer.from(value).toString('base64') };
    return [{ ...start, metadata: { ...metadata, labels }, type: 'Opaque', data } as Wire<Secret>];
  });
}
