import { javaTrustStore } from '../../shared/java-trust-store';
import { textOf } from '../../shared/content';
import { brokerOf, type BrokerConnection } from '../connections';
import { nameOf } from '../names';
import { certificatesIn } from '../sign-in/x509';
import type { ComposedSecret, Context, Mounted } from './context';
import { authority } from './ports';

/** How ILM's Java programs verify an external broker. None of them uses core's trusted certificates for that. */

const FOLDER = '/etc/ilm/broker-ca';
export const TRUST_STORE_KEY = 'truststore.jks';
const TRUST_STORE = `${FOLDER}/${TRUST_STORE_KEY}`;

function trustStoreName({ platform }: Context): string {
  return `${nameOf(platform, 'broker')}-trust-store`;
}

export function brokerTrustStore(context: Context): ComposedSecret[] {
  const { ca } = brokerOf(context.platform, context.version);
  if (!ca) return [];
  const pem = textOf(context.secret(ca.secret)?.data, ca.key);
  const value = pem === undefined ? undefined : javaTrustStore(certificatesIn(pem).map(({ raw }) => raw));
  return [{ name: trustStoreName(context), component: 'messaging', key: TRUST_STORE_KEY, value, checksumKey: '' }];
}

export function brokerCa(context: Context): Mounted[] {
  if (!brokerOf(context.platform, context.version).ca) return [];
  const name = 'broker-ca';
  const volume = { name, secret: { secretName: trustStoreName(context) } };
  return [{ volume, mount: { name, mountPath: FOLDER, readOnly: true } }];
}

/** For Qpid JMS, which core and scheduler use from 2.18.0. */
export function qpidUrl(broker: BrokerConnection): string {
  const trust = broker.ca ? `?transport.trustStoreLocation=${TRUST_STORE}&transport.trustStoreType=JKS` : '';
  return `amqps://${authority(broker)}${trust}`;
}

/** For Spring AMQP, which provisioning and the older releases use. */
export function springTlsSettings({ tls, ca }: BrokerConnection): Record<string, string | undefined> {
  return {
    SPRING_RABBITMQ_SSL_ENABLED: tls ? 'true' : undefined,
    SPRING_RABBITMQ_SSL_TRUSTSTORE: ca && `file:${TRUST_STORE}`,
  };
}
