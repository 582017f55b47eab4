import { reconcileBroker } from '../../../../../../src/operators/ilm/platform/controller/infrastructure';
import { MANAGED_BROKER, platformWith, PROXIES, renderWith } from '../../../../../support/ilm/platforms';

const conditions = ['Ready', 'AllReplicasReady', 'ClusterAvailable', 'ReconcileSuccess'].map((type) => ({
  type,
  status: 'True',
}));
const ready = (object: any) => ({
  ...object,
  metadata: { ...object.metadata, generation: 1 },
  status: { observedGeneration: 1, conditions },
});

/** One pass over a broker for remote proxies, in a cluster that lacks cert-manager. */
async function converge(isRunning: boolean) {
  const platform = platformWith(MANAGED_BROKER, PROXIES);
  const rendered = renderWith(platform);
  const broker = ready(rendered.broker[0]);
  broker.metadata.annotations = { 'keelson.dev/owner': 'Platform/ilm' };
  const applied: string[] = [];
  const pass = {
    object: platform,
    now: new Date(),
    isServed: (type) => type.group !== 'cert-manager.io',
    get: (type, name) => (type.kind === 'Secret' && !name.endsWith('-tls') ? {} : undefined),
    list: (type) => (isRunning && type.kind === broker.kind ? [broker] : []),
    apply: async (objects) => objects.map((object) => (applied.push(object.kind), ready(object))),
  };
  const { condition } = await reconcileBroker(
    pass as any,
    { platform, desired: rendered, held: { engines: {} } } as any,
  );
  return { applied, condition };
}

test('without cert-manager, a broker that runs stays as it is and counts as serving', async () => {
  const { applied, condition } = await converge(true);
  expect(condition).toMatchObject({ reason: 'PartlyReady', message: expect.stringContaining('Install cert-manager') });
  expect(applied).toContain('Vhost');
  expect(applied).not.toContain('RabbitmqCluster');
});

test('without cert-manager, a new broker waits for it', async () => {
  expect(await converge(false)).toMatchObject({ applied: [], condition: { reason: 'CertManagerNotInstalled' } });
});
