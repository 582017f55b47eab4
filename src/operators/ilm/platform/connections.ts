import type { Credentials } from '../shared/schema';
import { deployedProvisioning, hasPooler, isManaged, type KeyRef } from './features';
import { brokerSecretName, nameOf } from './names';
import type { Platform, PlatformSpec } from './schema';
import type { BrokerRole, PlatformVersion } from './versions';

export interface Login {
  readonly secret: string;
  readonly usernameKey: string;
  readonly passwordKey: string;
}

export interface DatabaseConnection {
  readonly host: string;
  readonly port: number;
  readonly name: string;
  readonly login: Login;
  readonly tls?: { readonly mode: 'prefer' | 'require' | 'verify-ca' | 'verify-full'; readonly ca?: KeyRef };
}

export interface BrokerConnection {
  readonly host: string;
  readonly port: number;
  readonly vhost: string;
  readonly tls: boolean;
  readonly ca?: KeyRef;
}

export const AMQPS_PORT = 5671;

export function loginOf({ secretRef = '', usernameKey, passwordKey }: Credentials = {}): Login {
  return { secret: secretRef, usernameKey: usernameKey || 'username', passwordKey: passwordKey || 'password' };
}

export function databaseOf(platform: Platform): DatabaseConnection {
  if (isManaged(platform.spec, 'database')) {
    return {
      host: nameOf(platform, hasPooler(platform.spec) ? 'pooler' : 'databasePrimary'),
      port: 5432,
      name: 'ilm',
      login: loginOf({ secretRef: nameOf(platform, 'databaseSecret') }),
    };
  }
  const { host = '', port, name = '', credentials, tls } = platform.spec.database;
  return { host, port, name, login: loginOf(credentials), tls: { mode: tls?.mode ?? 'prefer', ca: caOf(tls) } };
}

function caOf({ caSecretRef, caKey }: { caSecretRef?: string; caKey?: string } = {}): KeyRef | undefined {
  return caSecretRef ? { secret: caSecretRef, key: caKey || 'ca.crt' } : undefined;
}

/** For an external broker. */
export function brokerUsesTls({ messaging: { port, tls } }: PlatformSpec): boolean {
  return tls?.enabled ?? (port === AMQPS_PORT || Boolean(tls?.caSecretRef));
}

export function brokerOf(platform: Platform, version: PlatformVersion): BrokerConnection {
  const { host = '', port, virtualHost = '', tls } = platform.spec.messaging;
  const usesTls = brokerUsesTls(platform.spec);
  return isManaged(platform.spec, 'messaging')
    ? { host: nameOf(platform, 'broker'), port: 5672, vhost: virtualHost || version.topology.vhost, tls: false }
    : { host, port, vhost: virtualHost, tls: usesTls, ca: usesTls ? caOf(tls) : undefined };
}

/** The broker login that the user gave for one role in particular. */
export function ownCredentials(spec: PlatformSpec, role: BrokerRole): Credentials | undefined {
  const byRole: Partial<Record<BrokerRole, Credentials>> = {
    provisioner: deployedProvisioning(spec)?.provisionerCredentials,
    proxy: deployedProvisioning(spec)?.proxyCredentials,
    monitor: spec.core?.timeQualityMonitor?.credentials,
  };
  return byRole[role]?.secretRef ? byRole[role] : undefined;
}

export function brokerLogin(platform: Platform, role: BrokerRole): Login {
  const { spec } = platform;
  const shared = isManaged(spec, 'messaging')
    ? { secretRef: brokerSecretName(platform, role) }
    : spec.messaging.credentials;
  return loginOf(ownCredentials(spec, role) ?? shared);
}

/** Keycloak as other pods reach it. */
export function keycloakUrl(platform: Platform): string {
  const { namespace } = platform.metadata;
  return `http://${nameOf(platform, 'keycloakService')}${namespace ? `.${namespace}` : ''}:8080/kc`;
}
