import { SECRET } from '../../../src/core/builtin-types';
import { KEYCLOAK, KEYCLOAK_REALM_IMPORT } from '../../../src/core/foreign-types';
import { isTrue, type Pass, referenceTo, RETRY, type UpstreamOperator } from './controller';
import { KEYCLOAK_ADMIN } from './keycloak-double';

async function reconcileServer(pass: Pass): Promise<void> {
  if (pass.object.metadata.deletionTimestamp) return;
  await pass.update({ spec: { instances: 1, ...pass.object.spec } });
  const { spec, metadata } = pass.object;
  const { name, namespace, generation: observedGeneration } = metadata;
  const labels = {
    app: 'keycloak',
    'app.kubernetes.io/managed-by': 'keycloak-operator',
    'app.kubernetes.io/instance': name,
  };
  if (!spec.bootstrapAdmin?.user?.secret) {
    const { controller, blockOwnerDeletion, ...owner } = referenceTo(pass.object);
    await pass.apply(SECRET, {
      metadata: { name: `${name}-initial-admin`, labels, ownerReferences: [owner] },
      type: 'kubernetes.io/basic-auth',
      stringData: KEYCLOAK_ADMIN,
    });
  }
  const crashes = pass.fails('crashingKeycloak');
  const error = `Waiting for ${namespace}/${name}-0 due to CrashLoopBackOff: back-off 5m0s restarting failed container=keycloak`;
  // These conditions have no reason.
  await pass.setStatus({
    observedGeneration,
    instances: crashes ? 0 : spec.instances,
    selector: Object.entries(labels)
      .map((pair) => pair.join('='))
      .join(','),
    conditions: [
      pass.condition('Ready', !crashes, { observedGeneration, message: crashes ? 'Waiting for more replicas' : '' }),
      pass.condition('HasErrors', crashes, { observedGeneration, message: crashes ? error : '' }),
      pass.condition('RollingUpdate', false, { observedGeneration, message: '' }),
      pass.condition('RecreateUpdateUsed', 'Unknown', { observedGeneration }),
    ],
  });
}

async function reconcileImport(pass: Pass) {
  // These conditions have neither reason, time nor generation.
  const report = (holds: string | undefined, about: string, message = '') =>
    pass.setStatus({
      conditions: ['Done', 'Started', 'HasErrors'].map((type) => ({
        type,
        status: type === holds ? 'True' : 'False',
        message: type === about ? message : '',
      })),
    });
  // The Job runs once, and its result stands.
  if (pass.memory.hasRun || isTrue(pass.object, 'Done')) return;
  const server = pass.get(KEYCLOAK, pass.object.spec.keycloakCRName);
  if (!isTrue(server, 'Ready')) {
    if (server) await report('HasErrors', 'HasErrors', 'Deployment not yet ready');
    else await report('HasErrors', 'HasErrors', 'No existing Deployment found, waiting for it to be created');
    return RETRY;
  }
  await report('Started', 'Started', 'Import Job running');
  if (pass.fails('failedImport')) await report('HasErrors', 'HasErrors', 'Import Job failed');
  else await report('Done', 'Done');
  pass.memory.hasRun = true;
}

/** The Keycloak operator 26.6.3, less its StatefulSet, its Jobs and what serves them. It has no webhook or finalizer. */
export const keycloak: UpstreamOperator = {
  manager: 'keycloakcontroller',
  reconcilers: [
    [KEYCLOAK, reconcileServer],
    [KEYCLOAK_REALM_IMPORT, reconcileImport],
  ],
};
