import { CNPG_DATABASE, KEYCLOAK_REALM_IMPORT, RABBITMQ_VHOST } from '../../../core/foreign-types';
import type { KubeObject } from '../../../core/objects';
import type { View } from '../../../core/operator/view';
import type { Forecast, RunningOperator } from '../../../definition/insight';
import { withoutBorrowedAccounts } from '../shared/borrowed-accounts';
import { keepBootstrap, refuseLaterBackup } from './backup/restore';
import { keyGuards, requireEncryptionKey } from './controller/encryption-key';
import { requireCredentials, requireTrustedCertificates } from './controller/secrets';
import { isKeptUnrendered } from './controller/workloads';
import { ENGINES } from './engines';
import { managedObjects, observe } from './live';
import { foresee } from './migration/foresee';
import { routeOf } from './migration/route';
import { Refusal } from './refusal';
import { allObjects, renderPlatform } from './render';
import type { Platform } from './schema';

/** What the controller would make of this Platform in the end, by the functions that it uses itself. */
export async function forecastPlatform(view: View<Platform>, operator: RunningOperator): Promise<Forecast> {
  try {
    return await forecast(view, operator);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { guards: [{ reason: error.reason, message: error.message }] };
  }
}

async function forecast(view: View<Platform>, { namespace: operatorNamespace }: RunningOperator): Promise<Forecast> {
  const platform = view.object;
  const route = routeOf(view);
  await refuseLaterBackup(view, route.to);
  const facts = await observe(view, { version: route.to, operatorNamespace });
  const rendered = renderPlatform(platform, facts);
  requireCredentials({ platform, facts });
  requireEncryptionKey({ platform, facts });
  requireTrustedCertificates({ platform, facts, rendered });

  const objects = allObjects({
    ...rendered,
    database: rendered.database.map((each) => keepBootstrap(view, each)),
    databaseSchema: view.isServed(CNPG_DATABASE) ? rendered.databaseSchema : [],
    // Keycloak reads it once, so it is never updated.
    realmImport: rendered.realmImport.filter(({ metadata }) => !view.get(KEYCLOAK_REALM_IMPORT, metadata.name)),
  });
  const guarded = [RABBITMQ_VHOST, ...Object.values(ENGINES).map(({ type }) => type)];
  return {
    objects: withoutBorrowedAccounts(view, objects),
    guards: [...foresee(platform, route, managedObjects<KubeObject>(view, guarded)), ...keyGuards(facts.encryption!)],
    keeps: (child) => isKeptUnrendered(platform, rendered.pendingSecrets, child),
  };
}
