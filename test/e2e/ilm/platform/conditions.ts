import { checkUnit } from '../../../../src/cluster/readiness';
import { statusOf } from '../../../../src/cluster/status/status';
import { formatTrees } from '../../../../src/cluster/status/tree';
import { DEPLOYMENT, POD, STATEFUL_SET } from '../../../../src/core/builtin-types';
import * as types from '../../../../src/core/foreign-types';
import { ilm } from '../../../../src/operators/ilm/definition';
import { platformKind } from '../../../../src/operators/ilm/platform/kind';
import { eventually } from '../../../../src/testing/eventually';
import { conditionOf, type IlmScene } from '../../../support/ilm/scene';
import { ALL_READY, type PlatformRig, RUNNING } from '../../../support/ilm/platform-rig';

const UNAVAILABLE = { phase: 'Progressing', Available: 'False Reconciling', Degraded: undefined };
const PATIENT = { timeoutMs: 90_000 };

/** What a Platform's conditions say when its parts fail, and how it gets out of each hold. */
export function conditionScenarios(rig: PlatformRig): void {
  const statusText = async ({ namespace }: IlmScene) =>
    formatTrees(await statusOf(rig.plane.client, ilm, { namespace, names: [] }));

  /** What Pulumi and `keelson install` make of it. */
  async function verdict(scene: IlmScene) {
    const readyWhen = { type: 'condition', ...platformKind.readiness } as const;
    const [check] = await checkUnit(rig.plane.client, { name: '', members: [{ object: scene.resource, readyWhen }] });
    return check;
  }

  const podsOf = async (scene: IlmScene, name: string) =>
    (await scene.list(POD)).filter(({ metadata }) => metadata.labels['app.kubernetes.io/name'] === name);

  test.concurrent("each child's failure shows on the Platform and in keelson status, and clears", async () => {
    const scene = await rig.quickstart();
    await scene.create();
    await scene.shows(ALL_READY);
    for (const [failure, expected, line] of [
      ['brokerReconcile', { MessagingReady: 'False MessagingFailed' }, /RabbitmqCluster \S+ +\[failed\].*quota/],
      ['crashingBroker', { MessagingReady: 'False WaitingForMessaging' }, /RabbitmqCluster .*0\/1 Pods ready/],
      ['refusedQueue', { MessagingReady: 'False MessagingFailed' }, /Queue \S+ +\[failed\].*inequivalent arg/],
      ['unhealthyCluster', { DatabaseReady: 'False WaitingForDatabase' }, /Cluster ilm-db +\[waiting\].*instances/],
      ['failedDatabase', { DatabaseReady: 'False DatabaseFailed' }, /Database ilm-db-app +\[failed\]/],
      ['crashingKeycloak', { KeycloakReady: 'False KeycloakFailed' }, /Keycloak \S+ +\[failed\].*CrashLoopBackOff/],
    ] as const) {
      const mend = rig.fail(scene, failure);
      await scene.shows({ ...UNAVAILABLE, ...expected });
      await eventually(async () => expect(await statusText(scene)).toMatch(line), PATIENT);
      expect(await verdict(scene)).toMatchObject({ state: 'waiting' });
      mend();
      await scene.shows(ALL_READY);
    }
    await scene.hears('Warning MessagingFailed');
  });

  test.concurrent(
    'Available waits for the Pooler, the certificates and the realm import, which is tried again',
    async () => {
      const scene = await rig.quickstart();
      const [issue, mendImport] = [rig.fail(scene, 'failedCertificate'), rig.fail(scene, 'failedImport')];
      rig.withhold(scene, 'postgresql');
      await scene.create();
      await scene.sees(types.CNPG_CLUSTER, 'ilm-db', { status: { readyInstances: 1 } });
      await eventually(async () => {
        const { status, message } = conditionOf(await scene.find(), 'DatabaseReady');
        expect(`${status} ${message}`).toMatch(/^False Deployment ilm-db-pooler is not ready/);
      }, PATIENT);
      await scene.shows({ ...UNAVAILABLE, EdgeReady: 'False EdgeFailed', AdminCertReady: 'False CertificateFailed' });
      expect(await statusText(scene)).toMatch(/Certificate admin-certificate +\[failed\]/);

      issue();
      rig.release(scene, 'postgresql');
      await scene.shows({ ...UNAVAILABLE, KeycloakReady: 'False RealmImportFailed', EdgeReady: 'True Reconciled' });
      const failed = await scene.find(types.KEYCLOAK_REALM_IMPORT, 'ilm-keycloak-realm');
      mendImport();
      await scene.shows(ALL_READY);
      expect((await scene.find(types.KEYCLOAK_REALM_IMPORT, 'ilm-keycloak-realm')).metadata.uid).not.toBe(
        failed?.metadata.uid,
      );
    },
  );

  test.concurrent('Available waits for a route to be accepted, but not for an ACME certificate', async () => {
    const gatewayAPI = { parentRef: { name: 'shared' } };
    const scene = await rig.external({
      edge: { enabled: true, host: 'pki.example.com', type: 'gatewayAPI', gatewayAPI },
    });
    const accept = rig.fail(scene, 'refusedRoute');
    await scene.create();
    await scene.sees(DEPLOYMENT, 'core', { status: { availableReplicas: 1 } });
    await scene.shows({ ...UNAVAILABLE, EdgeReady: 'False EdgeFailed' });
    expect(await statusText(scene)).toMatch(/HTTPRoute \S+ +\[failed\].*No listener allows/);
    accept();
    await scene.shows({ ...RUNNING, EdgeReady: 'True Reconciled' });

    rig.withhold(scene, 'certManager');
    const tls = { source: 'letsEncrypt', letsEncrypt: { email: 'pki@example.org' } };
    await scene.change({ edge: { type: 'ingress', gatewayAPI: null, tls } });
    await scene.shows({ ...RUNNING, EdgeReady: 'False WaitingForAcme' });
    expect(await verdict(scene)).toMatchObject({ state: 'ready' });
  });

  test.concurrent('a held upgrade leaves Available True, and fails those who wait for the Platform', async () => {
    const managed = { version: '17.4', storage: { size: '1Gi' } };
    const scene = await rig.external({ database: { mode: 'managed', tls: null, managed } });
    await scene.create();
    await scene.shows(RUNNING);
    await scene.change({ database: { managed: { version: '18.1' } } });
    await scene.shows({ ...RUNNING, UpgradeHeld: 'True MajorUpgradeNeedsAck' });
    expect(await verdict(scene)).toMatchObject({
      state: 'failed',
      cause: expect.stringContaining('upgradeAcknowledged'),
    });
    await scene.change({ database: { managed } });
    await scene.shows({ ...RUNNING, UpgradeHeld: undefined });
    expect(await verdict(scene)).toMatchObject({ state: 'ready' });
  });

  test.concurrent(
    "a refused edit is reported at its generation, in the policy's words and without the secret",
    async () => {
      const scene = await rig.external();
      await scene.create();
      await scene.shows(RUNNING);
      const header = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name: scene.namespace } };
      const matchConstraints = {
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': scene.namespace } },
        resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['secrets'] }],
      };
      const validations = [
        { expression: 'false', messageExpression: "'ask the DBA about ' + object.data['connection-string']" },
      ];
      const [, binding] = await rig.plane.apply([
        { ...header, kind: 'ValidatingAdmissionPolicy', spec: { matchConstraints, validations } },
        {
          ...header,
          kind: 'ValidatingAdmissionPolicyBinding',
          spec: { policyName: scene.namespace, validationActions: ['Deny'] },
        },
      ]);
      const login = { username: 'app', password: 'first-password' };
      await eventually(() => expect(scene.secret('broker-login', login)).rejects.toThrow('denied'), PATIENT);

      await scene.change({ database: { name: 'other' } });
      const live = await scene.shows({ Degraded: 'True AuthDBSecretError' });
      expect(live.status.observedGeneration).toBe(live.metadata.generation);
      expect(conditionOf(live, 'Degraded').message).toMatch(/^Secret auth-db was refused: .*ask the DBA about \*\*\*$/);
      await rig.plane.client.delete((await rig.plane.client.typeOf(binding!))!, binding!);
      await scene.shows(RUNNING);
    },
  );

  test.concurrent.each(['Deployment', 'StatefulSet'])(
    'a %s whose mistyped tag is corrected converges',
    async (workloadType) => {
      const scene = await rig.external({ scheduler: { workloadType, replicas: 2 } });
      await scene.create();
      await scene.shows(RUNNING);
      const tags = async () =>
        (await podsOf(scene, 'scheduler')).map(({ spec }) => spec.containers.at(-1).image.split(':').at(-1));
      await scene.change({ scheduler: { image: { tag: 'no-such-tag' } } });
      await eventually(async () => expect(await tags()).toContain('no-such-tag'), PATIENT);
      await scene.shows(UNAVAILABLE);
      await scene.change({ scheduler: { image: { tag: 'mended' } } });
      await scene.shows(RUNNING);
      await eventually(async () => expect(await tags()).toEqual(['mended', 'mended']), PATIENT);
      if (workloadType === STATEFUL_SET.kind) await scene.hears('Normal PodReplaced');
    },
  );

  test.concurrent('a core that is not ready gets a corrected Secret as soon as it cannot be migrating', async () => {
    const scene = await rig.external();
    rig.withhold(scene, 'core');
    await scene.create();
    const { metadata } = await scene.sees(DEPLOYMENT, 'core', { status: { replicas: 1 } });
    await scene.secret('database-login', { username: 'app', password: 'second-password' });
    await scene.shows({ CoreRestartWaiting: 'True CoreStarting' });
    expect((await scene.find(DEPLOYMENT, 'core')).metadata.generation).toBe(metadata.generation);

    const [pod] = await podsOf(scene, 'core');
    const started = { name: 'core', image: 'core', imageID: '', ready: false, restartCount: 0, started: true };
    const status = { phase: 'Running', containerStatuses: [{ ...started, state: { running: {} } }] };
    await rig.plane.client.patch(POD, pod, { status }, { subresource: 'status' });
    await scene.gone(POD, pod.metadata.name);
    rig.release(scene, 'core');
    await scene.shows({ ...RUNNING, CoreRestartWaiting: undefined });
  });
}
