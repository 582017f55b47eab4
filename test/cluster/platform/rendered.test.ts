import { DEPLOYMENT, POD } from '../../../src/core/builtin-types';
import * as foreign from '../../../src/core/foreign-types';
import { canonicalJson } from '../../../src/core/json';
import { CLIENT_AUTH_KINDS } from '../../../src/operators/ilm/platform/edge-types';
import type { Platform } from '../../../src/operators/ilm/platform/schema';
import { ControlPlane } from '../../../src/testing/control-plane';
import { eventually } from '../../../src/testing/eventually';
import { describeWith } from '../../support/needs';
import * as given from '../../support/platforms';
import { upstreamCrds } from '../../support/upstream-crds';

const RENDERED_KINDS =
  /^(CERTIFICATE|ISSUER|CNPG_(CLUSTER|DATABASE|POOLER|SCHEDULED_BACKUP)|RABBITMQ_.*|KEYCLOAK.*|GATEWAY|HTTP_ROUTE|OPENSHIFT_ROUTE|SERVICE_MONITOR)$/;

describeWith(
  ['upstream', 'etcd', 'kube-apiserver'],
  'rendered objects, on a real API server with the real CRDs',
  () => {
    let cluster: ControlPlane;
    let namespace: string;
    /** Most objects are the same for many samples. */
    const tried = new Set<string>();
    const isNew = (object: unknown) => tried.size < tried.add(canonicalJson(object)).size;

    beforeAll(async () => {
      const types = Object.entries(foreign).flatMap(([name, type]) => (RENDERED_KINDS.test(name) ? [type] : []));
      cluster = await ControlPlane.start({
        crds: upstreamCrds(...types, ...CLIENT_AUTH_KINDS.traefik),
        controllers: false,
      });
      namespace = await cluster.namespace('platform', { 'pod-security.kubernetes.io/enforce': 'restricted' });
    });
    afterAll(() => cluster?.stop());

    const inNamespace = (platform: Platform) => ({ ...platform, metadata: { ...platform.metadata, namespace } });

    const createPod = (spec: any) =>
      cluster.client.create(
        POD,
        { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'pod', namespace }, spec },
        { dryRun: true, strict: true },
      );

    function podOf({ kind, spec }: any) {
      if (kind !== 'Keycloak') return spec?.template?.spec;
      const pod = spec.unsupported.podTemplate.spec;
      return { ...pod, serviceAccountName: 'core', containers: [{ ...pod.containers[0], image: 'keycloak' }] };
    }

    async function expectAccepted(platform: Platform) {
      const objects = given.preview(inNamespace(platform)).filter(isNew);
      await cluster.apply(objects.filter(({ kind }) => kind === 'ServiceAccount'));
      const stored = await cluster.apply(objects, { dryRun: true });
      // The server changes and prunes nothing, so the reconciler will see no drift.
      const comparable = ({ stringData, metadata, ...object }: any) => object;
      expect(stored.map(comparable)).toMatchObject(objects.map(comparable));
      for (const pod of objects.map(podOf).filter(Boolean))
        await eventually(() => createPod(pod), { timeoutMs: 10_000 });
    }

    test.each(given.ownSamples())('%s is accepted strictly, and its pods under `restricted`', (_, platform) =>
      expectAccepted(platform),
    );

    describeWith(['reference'], "the original's samples", () => {
      test('are too', async () => {
        for (const [, platform] of given.referenceSamples()) await expectAccepted(platform);
      });
    });

    test('the server does refuse an unknown field and an unhardened pod', async () => {
      const [queue] = given
        .preview(inNamespace(given.platformWith(given.MANAGED_BROKER)))
        .filter(({ kind }) => kind === 'Queue');
      await expect(cluster.apply([{ ...queue, spec: { ...queue.spec, typo: 1 } }], { dryRun: true })).rejects.toThrow(
        'typo',
      );
      await expect(createPod({ serviceAccountName: 'core', containers: [{ name: 'a', image: 'a' }] })).rejects.toThrow(
        'PodSecurity',
      );
    });

    test("core's strategy can be changed in both directions by server-side apply", async () => {
      for (const [replicas, type] of [
        [2, 'RollingUpdate'],
        [1, 'Recreate'],
        [2, 'RollingUpdate'],
      ] as const) {
        const core = given.find(
          given.preview(inNamespace(given.platformWith({ core: { replicas } }))),
          'Deployment',
          'core',
        );
        expect((await cluster.client.apply(DEPLOYMENT, core)).spec!.strategy!.type).toBe(type);
      }
    });
  },
);
