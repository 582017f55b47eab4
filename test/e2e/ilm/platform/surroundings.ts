import * as builtin from '../../../../src/core/builtin-types';
import { CNPG_CLUSTER, CNPG_POOLER } from '../../../../src/core/foreign-types';
import { fingerprintOf } from '../../../../src/operators/ilm/platform/encryption/fingerprint';
import { PROXY } from '../../../../src/operators/ilm/proxy/declaration';
import { conditionOf, type IlmScene } from '../../../support/ilm/scene';
import { type PlatformRig, RUNNING } from '../../../support/ilm/platform-rig';
import { containerOf, envOf } from '../../../support/ilm/platforms';
import { imposeQuota } from '../../../support/ilm/quota';

const { DEPLOYMENT, POD, SECRET, STATEFUL_SET } = builtin;
const RECORD = 'otilm.com/encryption-key';
const image = (tag: string) => `ghcr.io/cloudnative-pg/postgresql:${tag}`;

/** A Platform among quotas and autoscalers, and over data that was there before it. */
export function surroundingScenarios(rig: PlatformRig): void {
  const withDatabase = (managed = {}) =>
    rig.external({ database: { mode: 'managed', tls: null, managed: { storage: { size: '1Gi' }, ...managed } } });
  const keySource = async (scene: IlmScene) =>
    envOf(containerOf([await scene.find(DEPLOYMENT, 'core')], 'core')).ENCRYPTION_KEY?.secretKeyRef.name;

  async function makeAgain(scene: IlmScene, meanwhile?: () => Promise<unknown>): Promise<void> {
    await scene.delete();
    await Promise.all([scene.gone(), scene.gone(DEPLOYMENT, 'core')]);
    await meanwhile?.();
    await scene.create();
  }

  test.concurrent('under a compute quota, a Platform and a Proxy that state no resources run', async () => {
    const scene = await withDatabase();
    await imposeQuota(rig.plane, scene.namespace);
    await scene.secret('token', { configToken: 'token' });
    await scene.put(PROXY, 'remote', { spec: { configTokenSecretRef: { name: 'token' } } });
    await scene.create();
    await scene.shows(RUNNING);
    await scene.sees(PROXY, 'remote', { status: { readyReplicas: 1 } });
  });

  test.concurrent('handing replicas to an autoscaler, and taking them back, stops no pod', async () => {
    const scale = (settings: object) => ({ core: settings, scheduler: settings });
    const scene = await rig.external({
      core: { replicas: 3 },
      scheduler: { replicas: 3, workloadType: 'StatefulSet' },
    });
    await scene.create();
    await scene.shows(RUNNING);
    const pods = async () => (await scene.list(POD)).map(({ metadata }) => [metadata.uid, metadata.deletionTimestamp]);
    const before = await pods();
    const autoscaled = { replicas: null, autoscaling: { minReplicas: 2, maxReplicas: 5 } };
    for (const settings of [autoscaled, { replicas: 3, autoscaling: null }, autoscaled]) {
      await scene.change(scale(settings));
      await scene.shows(RUNNING);
      await scene.sees(DEPLOYMENT, 'core', { spec: { replicas: 3 } });
      await scene.sees(STATEFUL_SET, 'scheduler', { spec: { replicas: 3 } });
      expect(await pods()).toEqual(before);
    }

    const core = { namespace: scene.namespace, name: 'core' };
    await rig.plane.client.patch(DEPLOYMENT, core, { spec: { replicas: 4 } }, { fieldManager: 'autoscaler' });
    await scene.change({ core: { podLabels: { edited: 'yes' } } });
    await scene.shows(RUNNING);
    await scene.sees(DEPLOYMENT, 'core', { spec: { replicas: 4 } });
  });

  test.concurrent('a generated key outlives its Platform, and nothing stands in for it', async () => {
    const scene = await withDatabase();
    await scene.create();
    await scene.shows({ ...RUNNING, EncryptionKeyReady: 'True PrivateKey' });
    const stored = await scene.find(SECRET, 'ilm-encryption-key');
    const key = atob(stored.data.encryptionKey);
    expect([key.length, stored.immutable, stored.metadata.ownerReferences]).toEqual([43, true, undefined]);
    await scene.sees(CNPG_CLUSTER, 'ilm-db', { metadata: { annotations: { [RECORD]: await fingerprintOf(key) } } });

    await makeAgain(scene);
    await scene.shows(RUNNING);
    expect([await scene.find(SECRET, 'ilm-encryption-key'), await keySource(scene)]).toEqual([
      stored,
      'ilm-encryption-key',
    ]);

    await makeAgain(scene, () => scene.delete(SECRET, 'ilm-encryption-key'));
    await scene.shows({ Degraded: 'True EncryptionKeyMissing', EncryptionKeyReady: 'False WaitingForKey' });
    expect(await scene.find(SECRET, 'ilm-encryption-key')).toBeUndefined();
    expect(await scene.find(DEPLOYMENT, 'core')).toBeUndefined();
    await scene.secret('ilm-encryption-key', { encryptionKey: key });
    await scene.shows({ ...RUNNING, EncryptionKeyReady: 'True PrivateKey' });
    expect(rig.operator.log).not.toContain(key);
  });

  test.concurrent('a Cluster from before keeps its image, its settings and its key', async () => {
    const scene = await withDatabase({ version: '18' });
    const labels = { 'app.kubernetes.io/managed-by': 'ilm-operator' };
    await scene.put(CNPG_CLUSTER, 'ilm-db', {
      metadata: { name: 'ilm-db', namespace: scene.namespace, labels },
      spec: { instances: 1, imageName: image('18'), storage: { size: '1Gi' } },
    });
    await scene.create();
    await scene.shows({ ...RUNNING, EncryptionKeyReady: 'False PublicKey', DatabaseImageBlocked: undefined });
    await scene.sees(CNPG_POOLER, 'ilm-db-pooler', {
      spec: { pgbouncer: { parameters: { default_pool_size: '80' } } },
    });

    await scene.secret('mine', { encryptionKey: 'password-value' });
    const database = { managed: { version: '18-standard-trixie' }, pgBouncer: { managed: false } };
    await scene.change({ database: { ...database, encryptionKey: { secretRef: 'mine' } } });
    await scene.shows({
      ...RUNNING,
      DatabaseImageBlocked: 'True DistributionChange',
      DatabaseUndersized: 'True TooFewConnections',
      EncryptionKeyBlocked: 'True KeyChangeRefused',
    });
    expect([await keySource(scene), await scene.find(SECRET, 'ilm-encryption-key')]).toEqual([undefined, undefined]);

    await scene.change({ database: { managed: { version: null }, encryptionKey: { replaces: 'public' } } });
    await scene.shows({ ...RUNNING, EncryptionKeyReady: 'True PrivateKey', UpgradeHeld: undefined });
    const { spec } = await scene.find(CNPG_CLUSTER, 'ilm-db');
    expect([spec.imageName, spec.postgresql, await keySource(scene)]).toEqual([image('18'), undefined, 'mine']);
  });

  test.concurrent("an external database's key is remembered, and a rotated one restarts nothing", async () => {
    const scene = await rig.external({ database: { tls: null, encryptionKey: { secretRef: 'mine' } } });
    await scene.secret('mine', { encryptionKey: 'first-password' });
    await scene.create();
    await scene.shows({ ...RUNNING, EncryptionKeyReady: 'True PrivateKey' });
    const { spec } = await scene.find(DEPLOYMENT, 'core');
    await scene.secret('mine', { encryptionKey: 'second-password' });
    const refused = await scene.shows({ Degraded: 'True EncryptionKeyMissing' });
    expect(conditionOf(refused, 'Degraded').message).toContain('Put the earlier key back');
    expect((await scene.find(DEPLOYMENT, 'core')).spec).toEqual(spec);

    await makeAgain(scene);
    await scene.shows({ Degraded: 'True EncryptionKeyMissing' });
    await scene.secret('mine', { encryptionKey: 'first-password' });
    await scene.shows(RUNNING);
  });
}
