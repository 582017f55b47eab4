import { DEPLOYMENT, SECRET } from '../../../../core/builtin-types';
import { CNPG_DATABASE, KEYCLOAK, KEYCLOAK_REALM_IMPORT, RABBITMQ_CLUSTER } from '../../../../core/foreign-types';
import type { KubeObject } from '../../../../core/objects';
import { isTrue } from '../../../../runtime/pass/conditions';
import { keepBootstrap, missingRestoreSource } from '../backup/restore';
import { hasPooler, isManaged } from '../features';
import { managedObjects, statusOf } from '../live';
import { brokerSecretName, nameOf } from '../names';
import { brokerTlsSecret } from '../render/broker-certificate';
import { PARTLY_READY, stillServes } from './awaited';
import { awaitChildren, firstObstacle, type Reasons } from './children';
import { awaitKeyForDatabase } from './encryption-key';
import { holdMajorUpgrade } from './engine-upgrades';
import { type Gate, passGate, type Waiting } from './gates';
import { missingKind } from './prerequisites';
import { importRealm } from './realm-import';
import type { Run } from './run';
import { failuresExpectedUntil } from './topology-readiness';

/** The managed database, broker and Keycloak. Their objects have no owner, so only `deletionPolicy` removes them. */

const RETAIN = { retain: true };

function gate(condition: string, name: string, reasons: Reasons): Gate & Reasons {
  const ready = { reason: 'Reconciled', message: `The managed ${name} is ready.` };
  return { condition, ready, waitingReason: reasons.waiting, ...reasons };
}

const DATABASE = gate('DatabaseReady', 'database', { waiting: 'WaitingForDatabase', failed: 'DatabaseFailed' });
const BROKER = gate('MessagingReady', 'broker', { waiting: 'WaitingForMessaging', failed: 'MessagingFailed' });
const KEYCLOAK_SERVER = gate('KeycloakReady', 'Keycloak', { waiting: 'WaitingForKeycloak', failed: 'KeycloakFailed' });

function awaitLogin({ pass }: Run, secret: string, whose: string, reason: string): Waiting | undefined {
  return pass.get(SECRET, secret) ? undefined : { reason, message: `Waiting for ${whose} login. See: keelson status` };
}

/** Every client dials the Pooler, for which CloudNativePG makes a Deployment of the same name. */
function awaitPooler({ pass, platform }: Run): Waiting | undefined {
  if (!hasPooler(platform.spec)) return undefined;
  const name = nameOf(platform, 'pooler');
  const pods = pass.get(DEPLOYMENT, name);
  if (pods) return awaitChildren([pods], DATABASE);
  return { reason: DATABASE.waiting, message: `Waiting for CloudNativePG to make the Deployment of Pooler ${name}.` };
}

function awaitTopology(run: Run, broker: KubeObject, topology: readonly KubeObject[]): Waiting | undefined {
  const leftMs = failuresExpectedUntil(broker, topology) - run.pass.now.getTime();
  if (leftMs <= 0) return awaitChildren(topology, BROKER);
  run.lookAgainIn(leftMs);
  return { reason: BROKER.waiting, message: "Waiting for the broker's topology to be declared. See: keelson status" };
}

export function convergeDatabase(run: Run): Promise<void> {
  const { pass, platform, rendered } = run;
  return passGate(run, DATABASE, isManaged(platform.spec, 'database'), async () => {
    const missing = missingKind(run, rendered.database) ?? missingRestoreSource(run) ?? awaitKeyForDatabase(run);
    if (missing) return missing;
    const [cluster, ...others] = rendered.database;
    const schema = pass.isServed(CNPG_DATABASE) ? rendered.databaseSchema : [];
    const engine = keepBootstrap(pass, holdMajorUpgrade(run, 'database', cluster!));
    const live = await pass.apply([engine, ...others, ...schema], RETAIN);
    return firstObstacle(
      awaitChildren(live, DATABASE),
      awaitLogin(run, nameOf(platform, 'databaseSecret'), "the database's", DATABASE.waiting),
      awaitPooler(run),
    );
  });
}

export function convergeBroker(run: Run): Promise<void> {
  const { pass, platform, rendered } = run;
  return passGate(run, BROKER, isManaged(platform.spec, 'messaging'), async () => {
    const noOperator = missingKind(run, rendered.broker);
    if (noOperator) return noOperator;
    // Only remote proxies need the certificate, so a broker that runs serves on without cert-manager.
    const noCertManager = missingKind(run, rendered.brokerCertificate);
    const certificates = noCertManager ? [] : await pass.apply(rendered.brokerCertificate);
    const wanted = holdMajorUpgrade(run, 'messaging', rendered.broker[0]!);
    // Its operator stalls on a TLS Secret that is missing, so a broker stays as it is until that has been issued.
    const isUncertified = rendered.brokerCertificate.length > 0 && !pass.get(SECRET, brokerTlsSecret(platform));
    const cluster = isUncertified ? managedObjects(pass, [RABBITMQ_CLUSTER]) : await pass.apply([wanted], RETAIN);
    const certifying = noCertManager ?? awaitChildren(certificates, BROKER);
    if (cluster.length === 0)
      return certifying ?? { reason: BROKER.waiting, message: "Waiting for the broker's TLS Secret." };

    const noTopologyOperator = missingKind(run, [...rendered.vhost, ...rendered.topology]);
    if (noTopologyOperator) return noTopologyOperator;
    const vhost = await pass.apply(rendered.vhost, RETAIN);
    const topology = isTrue(statusOf(vhost[0]), 'Ready') ? await pass.apply(rendered.topology, RETAIN) : [];
    // The broker comes first: while it is down, every topology object reports a failure.
    return firstObstacle(
      awaitChildren(cluster, BROKER),
      awaitTopology(run, cluster[0]!, [...vhost, ...topology]),
      awaitLogin(run, brokerSecretName(platform, 'core'), "core's", BROKER.waiting),
      certifying && { ...certifying, reason: PARTLY_READY },
    );
  });
}

export function convergeKeycloak(run: Run): Promise<void> {
  const { pass, platform, rendered } = run;
  return passGate(run, KEYCLOAK_SERVER, isManaged(platform.spec, 'keycloak'), async () => {
    const noDatabase = isManaged(platform.spec, 'database') && !isTrue(pass.status, DATABASE.condition);
    // One that exists is kept in order through an outage of the database.
    if (noDatabase && !pass.get(KEYCLOAK, nameOf(platform, 'keycloak'))) {
      return { reason: DATABASE.waiting, message: 'Keycloak is created once DatabaseReady is True.' };
    }
    const missing = missingKind(run, [KEYCLOAK, KEYCLOAK_REALM_IMPORT]);
    if (missing) return missing;
    const [server] = await pass.apply([holdMajorUpgrade(run, 'keycloak', rendered.keycloak[0]!)], RETAIN);
    const obstacle = awaitChildren([server!], KEYCLOAK_SERVER);
    return obstacle && !stillServes(obstacle) ? obstacle : firstObstacle(obstacle, await importRealm(run));
  });
}
