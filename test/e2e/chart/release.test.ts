import { CONFIG_MAP, DEPLOYMENT, SECRET, SERVICE } from '../../../src/core/builtin-types';
import type { ResourceType } from '../../../src/core/objects';
import { PRUNE_GUARD } from '../../../src/kube/ssa/prune-guard';
import { ControlPlane } from '../../../src/testing/control-plane';
import { eventually } from '../../../src/testing/eventually';
import { playKubelet } from '../../../src/testing/kubelet';
import { output } from '../../../src/testing/process';
import { type RunningOperator, runOperator } from '../../../src/testing/run-operator';
import { tool } from '../../../src/tools/tools';
import { nginxOperator, WATCH } from '../../support/chart-operator';
import { describeWith } from '../../support/needs';

const VALUES_SCHEMA = JSON.stringify({
  type: 'object',
  properties: {
    replicaCount: { type: 'integer' },
    image: { properties: { pullPolicy: { type: 'string', enum: ['Always', 'IfNotPresent'] } } },
  },
});

const FAILING_ROLLBACK = `{{ if .Values.failRollback }}
apiVersion: v1
kind: Secret
metadata: {name: Not_A_Name, annotations: {helm.sh/hook: pre-rollback}}
{{ end }}`;

let plane: ControlPlane;
beforeAll(async () => void (plane = await ControlPlane.start()));
afterAll(() => plane.stop());

for (const helm of ['helm3', 'helm4'] as const) {
  describeWith([helm], `an operator from a chart, with ${helm}`, () => {
    let [namespace, folder] = ['', ''];
    let type: ResourceType<any>;
    let operator: RunningOperator;
    let start: (tag: string) => Promise<RunningOperator>;

    beforeAll(async () => {
      const project = nginxOperator(helm, `${WATCH.replace('charts', helm)}, overrideValues: {image.tag: $TAG}}`, {
        'values.schema.json': VALUES_SCHEMA,
        'templates/check.yaml':
          '{{ if eq .Values.image.tag (.Values.badTag | default "none") }}{{ fail "bad tag" }}{{ end }}',
        'templates/hook.yaml': FAILING_ROLLBACK,
      });
      const definition = project.define();
      [folder, type, namespace] = [project.folder, definition.kinds[0]!.type, await plane.namespace()];
      start = (TAG) => runOperator(plane, definition, { namespace, env: { TAG, PATH: process.env.PATH! } });
      operator = await start('1.27');
    });
    afterAll(() => operator.kill());

    const ref = (name: string) => ({ name, namespace });
    const put = (name: string, spec: object) =>
      plane.client.apply(type, { apiVersion: type.apiVersion, kind: type.kind, metadata: ref(name), spec });
    const helmCli = (...args: string[]) =>
      output(tool(helm), [...args, '--kubeconfig', plane.kubeconfig, '-n', namespace]);
    const history = async (name: string) =>
      JSON.parse(await helmCli('history', name, '-o', 'json')).map(({ status }: any) => status);
    const deployment = (): Promise<any> => plane.client.get(DEPLOYMENT, ref('web-nginx'));
    const reaches = (name: string, reason: string) =>
      eventually(async () => {
        const { metadata, status } = await plane.client.get(type, ref(name));
        const ready = status?.conditions?.find(({ type }: any) => type === 'Ready');
        expect(ready).toEqual({ ...ready, reason, observedGeneration: metadata.generation });
        return { ...status, message: ready.message };
      });

    test('installs, reports health, upgrades, repairs drift, rolls back, stays silent and uninstalls', async () => {
      await put('web', { replicaCount: 2, image: { tag: 'ignored' } });
      expect((await reaches('web', 'WorkloadNotReady')).message).toContain(`Deployment ${namespace}/web-nginx`);
      expect((await deployment()).spec).toMatchObject({
        replicas: 2,
        template: { spec: { containers: [{ image: 'nginx:1.27' }] } },
      });
      const kubelet = playKubelet(plane.client, { namespace });
      await reaches('web', 'Healthy');

      const password = async () => (await plane.client.get(SECRET, ref('web-password'))).data!.password;
      const first = await password();
      await plane.client.patch(DEPLOYMENT, ref('web-nginx'), { spec: { replicas: 5 } });
      await plane.client.patch(SECRET, ref('web-password'), { stringData: { password: 'changed' } });
      await plane.client.delete(SERVICE, ref('web-nginx'));
      await eventually(async () => expect((await deployment()).spec.replicas).toBe(2));
      await eventually(async () => expect(await password()).toBe(first));
      await eventually(() => plane.client.get(SERVICE, ref('web-nginx')));

      await put('web', { replicaCount: 3 });
      expect((await reaches('web', 'Healthy')).deployedRelease).toEqual({
        name: 'web',
        revision: 2,
        chart: 'nginx-0.1.0',
      });
      expect((await deployment()).metadata.annotations).toMatchObject(PRUNE_GUARD);

      await put('web', { replicaCount: 1, service: { type: 'Nonsense' } });
      await eventually(async () => expect((await reaches('web', 'UpgradeError')).deployedRelease.revision).toBe(4));
      expect((await deployment()).spec.replicas).toBe(3);
      await eventually(async () =>
        expect((await deployment()).status).toMatchObject({ replicas: 3, availableReplicas: 3 }),
      );
      await operator.idle();

      const writes = operator.writes().length;
      await operator.restart();
      await operator.idle();
      expect(operator.writes().slice(writes)).toEqual([]);
      expect(await history('web')).toEqual(['superseded', 'superseded', 'failed', 'deployed']);

      await put('web', { replicaCount: 3 });
      expect(await reaches('web', 'Healthy')).not.toHaveProperty('lastFailure');
      await kubelet.stop();

      await plane.client.delete(type, ref('web'));
      await eventually(async () => expect(await plane.client.find(type, ref('web'))).toBeUndefined());
      expect(await plane.client.list(SECRET, { namespace })).toEqual([]);
      expect(await plane.client.find(SERVICE, ref('web-nginx'))).toBeUndefined();
    });

    test('refuses values that reach outside the namespace or beyond its kinds, and installs nothing', async () => {
      await put('far', { secretNamespace: 'default' });
      await put('odd', { extra: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'odd' } } });
      expect((await reaches('far', 'InstallError')).message).toContain(
        `Secret default/far-password, outside ${namespace}`,
      );
      expect((await reaches('odd', 'InstallError')).message).toMatch(/ConfigMap|configmaps/);
      expect(await plane.client.find(DEPLOYMENT, ref('far-nginx'))).toBeUndefined();
      expect(await plane.client.find(CONFIG_MAP, ref('odd'))).toBeUndefined();
    });

    test("leaves another chart's release alone, also on deletion", async () => {
      await helmCli('create', `${folder}/other`);
      await helmCli('install', 'taken', `${folder}/other`);
      await put('taken', {});
      await reaches('taken', 'ReleaseNameTaken');
      await plane.client.delete(type, ref('taken'));
      await eventually(async () => expect(await plane.client.find(type, ref('taken'))).toBeUndefined());
      expect(await history('taken')).toEqual(['deployed']);
    });

    test('nulls and characters that YAML treats apart reach Helm whole, in one revision', async () => {
      const spec = { note: 'a\u0085b \u2028 c\u007f😀', resources: null, tolerations: [] };
      await put('text', spec);
      expect((await reaches('text', 'WorkloadNotReady')).deployedRelease.revision).toBe(1);
      expect(JSON.parse(await helmCli('get', 'values', 'text', '-o', 'json'))).toMatchObject(spec);
    });

    test("an upgrade that is cut short between Helm's last two writes loses nothing", async () => {
      await put('cut', {});
      await reaches('cut', 'WorkloadNotReady');
      await put('cut', { replicaCount: 2 });
      await reaches('cut', 'WorkloadNotReady');
      const uid = async () => (await plane.client.get(DEPLOYMENT, ref('cut-nginx'))).metadata.uid;
      const before = await uid();
      await plane.client.patch(SECRET, ref('sh.helm.release.v1.cut.v2'), {
        metadata: { labels: { status: 'pending-upgrade' } },
      });
      await plane.client.patch(type, ref('cut'), { metadata: { labels: { wake: 'up' } } });
      await eventually(async () => expect((await reaches('cut', 'WorkloadNotReady')).deployedRelease.revision).toBe(4));
      expect(await uid()).toBe(before);
    });

    test('a mended spec goes through after a rollback that fails', async () => {
      await put('stuck', { failRollback: true });
      await reaches('stuck', 'WorkloadNotReady');
      await put('stuck', { service: { type: 'Nonsense' } });
      await reaches('stuck', 'ReconcileError');
      await put('stuck', { replicaCount: 2 });
      expect(await reaches('stuck', 'WorkloadNotReady')).not.toHaveProperty('lastFailure');
    });

    test('a lasting failure is tried again once an override has changed', async () => {
      await put('tag', { badTag: '1.27' });
      expect((await reaches('tag', 'InstallError')).message).toContain('bad tag');
      await operator.stop();
      operator = await start('1.28');
      await reaches('tag', 'WorkloadNotReady');
    });
  });
}
