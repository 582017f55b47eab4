import { type WaitTarget, checkUnit, waitForUnit } from '../../../src/cluster/readiness';
import { POD } from '../../../src/core/builtin-types';
import { type AnyObject, resourceType } from '../../../src/core/objects';
import { ControlPlane } from '../../../src/testing/control-plane';
import { eventually } from '../../../src/testing/eventually';
import { readyStatus } from '../../../src/testing/kubelet';
import { freePort } from '../../../src/testing/process';
import { describeWith } from '../../support/needs';

const WIDGET = resourceType<AnyObject>('example.com/v1', 'Widget', 'widgets');
const PATIENT = { timeoutMs: 60_000 };
const IMPATIENT = { timeoutMs: 0 };

function crd(plural: string): AnyObject {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.example.com` },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { plural, kind: 'Widget' },
      versions: [{ name: 'v1', served: true, storage: true, schema, subresources: { status: {} } }],
    },
  };
}

const widget = (namespace: string, size = 1): AnyObject => ({
  apiVersion: WIDGET.apiVersion,
  kind: WIDGET.kind,
  metadata: { name: 'one', namespace },
  spec: { size },
});

describeWith(['etcd', 'kube-apiserver', 'kube-controller-manager'], 'waiting for a unit', () => {
  let plane: ControlPlane;
  beforeAll(async () => {
    plane = await ControlPlane.start({ crds: [crd('widgets')], controllers: 'deployment,replicaset,serviceaccount' });
  });
  afterAll(() => plane?.stop());

  test.concurrent('a CRD is ready once Established, and fails when its names are taken', async () => {
    const unitOf = (plural: string): WaitTarget => ({
      name: 'crds',
      members: [{ object: crd(plural), readyWhen: { type: 'established' } }],
    });
    await waitForUnit(plane.client, unitOf('widgets'), PATIENT);
    await expect(waitForUnit(plane.client, unitOf('gadgets'), IMPATIENT)).rejects.toThrow('it does not exist');
    await plane.apply([crd('gadgets')]);
    await expect(waitForUnit(plane.client, unitOf('gadgets'), { ...PATIENT, failureGraceMs: 0 })).rejects.toThrow(
      /crds has failed:\n.*NamesAccepted is False/,
    );
  });

  test.concurrent('a rollout that times out gives the cause from its pod', async () => {
    const namespace = await plane.namespace();
    const selector = {
      matchLabels: { app: 'a' },
      matchExpressions: [{ key: 'tier', operator: 'In', values: ['x', 'y'] }],
    };
    const template = {
      metadata: { labels: { app: 'a', tier: 'x' } },
      spec: { containers: [{ name: 'app', image: 'a:1' }] },
    };
    const object = {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'a', namespace },
      spec: { selector, template },
    };
    const unit: WaitTarget = { name: 'app', members: [{ object, readyWhen: { type: 'rollout' } }] };
    await plane.apply([object]);
    const pod = await eventually(async () => (await plane.client.list(POD, { namespace }))[0] ?? false);
    const report = (status: object) => plane.client.patch(POD, pod, { status }, { subresource: 'status' });

    await report({
      conditions: [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: 'no memory' }],
    });
    await expect(waitForUnit(plane.client, unit, IMPATIENT)).rejects.toThrow('Unschedulable: no memory');

    const crashing = {
      ...readyStatus(pod).containerStatuses![0],
      ready: false,
      restartCount: 5,
      state: { waiting: { reason: 'CrashLoopBackOff' } },
      lastState: { terminated: { reason: 'OOMKilled', exitCode: 137 } },
    };
    await report({ conditions: [], containerStatuses: [crashing] });
    await expect(waitForUnit(plane.client, unit, IMPATIENT)).rejects.toThrow(
      `pod ${pod.metadata.name}: container app is in CrashLoopBackOff, after exit code 137 (OOMKilled) and 5 restarts`,
    );

    await report(readyStatus(pod));
    await waitForUnit(plane.client, unit, PATIENT);
  });

  test.concurrent('a resource must be ready at its current generation, and a failure must last', async () => {
    const namespace = await plane.namespace();
    const object = widget(namespace);
    const readyWhen = { type: 'condition', ready: 'Available', failed: 'Degraded' } as const;
    const unit: WaitTarget = { name: 'widgets', members: [{ object, readyWhen }] };
    const report = (observedGeneration: number, ...conditions: object[]) => {
      const status = { conditions: conditions.map((each) => ({ ...each, observedGeneration })) };
      return plane.client.patch(WIDGET, object, { status }, { subresource: 'status' });
    };
    await plane.apply([object]);
    await report(1, { type: 'Available', status: 'True' });
    expect(await checkUnit(plane.client, unit)).toEqual([{ subject: `Widget ${namespace}/one`, state: 'ready' }]);

    await plane.apply([widget(namespace, 2)]);
    await expect(waitForUnit(plane.client, unit, IMPATIENT)).rejects.toThrow('has not reported on generation 2');

    await report(
      2,
      { type: 'Available', status: 'False' },
      { type: 'DiskReady', status: 'False', reason: 'Formatting' },
    );
    await expect(waitForUnit(plane.client, unit, { timeoutMs: 300, failureGraceMs: 0 })).rejects.toThrow(
      `widgets is not ready after 0.3 s:\n  Widget ${namespace}/one: Available is False; DiskReady is False (Formatting)`,
    );

    await report(2, { type: 'Degraded', status: 'True', reason: 'MissingSecret', message: 'create Secret db' });
    await expect(waitForUnit(plane.client, unit, { ...PATIENT, failureGraceMs: 200 })).rejects.toThrow(
      `widgets has failed:\n  Widget ${namespace}/one: Degraded is True (MissingSecret): create Secret db`,
    );

    const onProgress = jest.fn(() => void report(2, { type: 'Available', status: 'True' }));
    await waitForUnit(plane.client, unit, { ...PATIENT, failureGraceMs: 60_000, onProgress });
    expect(onProgress.mock.calls).toEqual([[[expect.objectContaining({ state: 'failed' })]]]);
  });

  test.concurrent('a webhook that is missing, dead or ignored is never called ready', async () => {
    const namespace = await plane.namespace('guarded', { guarded: 'yes' });
    const unit: WaitTarget = {
      name: 'guard',
      members: [],
      upstream: { probe: { type: WIDGET, object: widget(namespace), webhookPrefix: 'guard.' } },
    };
    const webhook = {
      name: 'guard.example.com',
      clientConfig: { url: `https://127.0.0.1:${await freePort()}/` },
      namespaceSelector: { matchLabels: { guarded: 'yes' } },
      rules: [{ apiGroups: ['example.com'], apiVersions: ['v1'], resources: ['widgets'], operations: ['CREATE'] }],
      sideEffects: 'None',
      admissionReviewVersions: ['v1'],
    };
    const register = (failurePolicy: string) => {
      const header = { apiVersion: 'admissionregistration.k8s.io/v1', kind: 'ValidatingWebhookConfiguration' };
      const configuration = { ...header, metadata: { name: 'guard' }, webhooks: [{ ...webhook, failurePolicy }] };
      return plane.apply([configuration]);
    };
    expect(await checkUnit(plane.client, unit)).toMatchObject([
      { state: 'waiting', cause: expect.stringContaining('registers it') },
    ]);
    await register('Fail');
    await eventually(async () =>
      expect(await checkUnit(plane.client, unit)).toEqual([
        {
          subject: 'the webhook for Widget',
          state: 'waiting',
          cause: expect.stringContaining('failed calling webhook'),
        },
      ]),
    );
    await register('Ignore');
    await waitForUnit(plane.client, unit, PATIENT);
    expect(await checkUnit(plane.client, unit)).toMatchObject([
      { state: 'unknown', cause: expect.stringContaining('Ignore') },
    ]);
    expect(await plane.client.list(WIDGET, { namespace })).toEqual([]);
  });
});
