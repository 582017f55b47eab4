import { RABBITMQ_CLUSTER, RABBITMQ_PERMISSION, RABBITMQ_QUEUE } from '../../../src/core/foreign-types';
import { eventually } from '../../../src/testing/eventually';
import type { IlmScene } from './scene';
import { type PlatformRig, RUNNING } from './platform-rig';

const BROKER = 'ilm-messaging';
const PERMISSION = 'ilm-messaging-default-core-permission';

/** Takes the running broker of a Platform through changes that its operators store again in their own spelling. */
export async function expectBrokerToFollowChanges(rig: PlatformRig, scene: IlmScene): Promise<void> {
  const isReady = () => scene.shows({ ...RUNNING, MessagingReady: 'True Reconciled' });
  const brokerSpec = async () => (await scene.find(RABBITMQ_CLUSTER, BROKER)).spec;

  const stored = await scene.sees(RABBITMQ_PERMISSION, PERMISSION, {
    metadata: { ownerReferences: [{ kind: 'User', name: 'ilm-messaging-core', controller: true }] },
  });
  expect(Object.keys(stored.spec.permissions)).toEqual(['read', 'write']);
  await scene.patch(RABBITMQ_PERMISSION, PERMISSION, { spec: { permissions: { configure: '.*', read: null } } });
  await eventually(async () => expect((await scene.find(RABBITMQ_PERMISSION, PERMISSION)).spec).toEqual(stored.spec));

  const containers = [{ name: 'rabbitmq', ports: [{ containerPort: 1883 }] }];
  const spec = {
    skipPostDeploySteps: false,
    tolerations: [{ key: 'broker', operator: 'Exists', value: '' }],
    override: { statefulSet: { spec: { template: { spec: { containers } } } } },
  };
  const resources = { limits: { cpu: '0.5', memory: '1.5Gi' }, requests: { memory: '1.5Gi' } };
  await scene.change({ messaging: { managed: { resources, overrides: { spec } } } });
  const respelled = { limits: { cpu: '500m', memory: '1536Mi' }, requests: { memory: '1536Mi' } };
  await scene.sees(RABBITMQ_CLUSTER, BROKER, { spec: { resources: respelled } });
  await isReady();

  await scene.patch(RABBITMQ_CLUSTER, BROKER, { spec: { resources: { limits: { cpu: '3' } }, tolerations: [] } });
  await scene.sees(RABBITMQ_CLUSTER, BROKER, { spec: { resources: respelled, tolerations: [{ key: 'broker' }] } });
  await isReady();

  // Each apply that is undone counts two generations, so a fight would show here.
  const { generation } = (await scene.find(RABBITMQ_CLUSTER, BROKER)).metadata;
  await scene.change({ messaging: { managed: { drainTimeout: '7m' } } });
  await isReady();
  expect((await scene.find(RABBITMQ_CLUSTER, BROKER)).metadata.generation).toBe(generation);

  await scene.change({ messaging: { managed: { resources: { limits: { cpu: null } }, overrides: null } } });
  await eventually(async () => {
    const { resources, tolerations, override } = await brokerSpec();
    expect([resources.limits, tolerations, override]).toEqual([{ memory: '1536Mi' }, undefined, {}]);
  });
  await isReady();

  const [queue] = await scene.list(RABBITMQ_QUEUE);
  const change = { spec: { durable: false } };
  await expect(rig.plane.client.patch(RABBITMQ_QUEUE, queue, change, { dryRun: true })).rejects.toThrow(
    'admission webhook "vqueue.kb.io" denied the request: spec.durable: Invalid value: false',
  );
}
