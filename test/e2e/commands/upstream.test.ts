import { join } from 'node:path';
import { CLUSTER_ROLE, CONFIG_MAP, CRD, DEPLOYMENT, NAMESPACE } from '../../../src/core/builtin-types';
import { CNPG_CLUSTER, ISSUER } from '../../../src/core/foreign-types';
import { resourceType } from '../../../src/core/objects';
import { ControlPlane } from '../../../src/testing/control-plane';
import { eventually } from '../../../src/testing/eventually';
import { playKubelet, repeat, type StandIn } from '../../../src/testing/kubelet';
import { keelson } from '../../support/cli';
import { describeWith, upstreamPath } from '../../support/needs';
import { scratch } from '../../support/scratch';

const IDS = ['cert-manager', 'cloudnative-pg', 'rabbitmq', 'rabbitmq-topology', 'keycloak'];
const WEBHOOKS = ['Validating', 'Mutating'].map((prefix) => {
  const kind = `${prefix}WebhookConfiguration`;
  return resourceType('admissionregistration.k8s.io/v1', kind, `${kind.toLowerCase()}s`, 'Cluster');
});

// Each test goes on from the one before it.
describeWith(['etcd', 'kube-apiserver', 'kube-controller-manager', 'upstream'], 'the upstream operators', () => {
  let plane: ControlPlane;
  const standIns: StandIn[] = [];
  const run = (command: string, ...args: string[]) =>
    keelson([command, 'upstream', ...args, '--kubeconfig', plane.kubeconfig], {
      env: { KEELSON_MIRROR: upstreamPath() },
    });
  const only = (id: string) => IDS.filter((other) => other !== id).flatMap((other) => ['--skip', other]);
  const deployments = async () => (await plane.client.list(DEPLOYMENT)).map(({ metadata }) => metadata.namespace);

  beforeAll(async () => {
    plane = await ControlPlane.start({ controllers: 'deployment,replicaset,serviceaccount' });
    standIns.push(playKubelet(plane.client));
  });
  afterAll(async () => {
    await Promise.all(standIns.map((standIn) => standIn.stop()));
    await plane?.stop();
  });

  test("someone else's install in another namespace is neither doubled nor stripped of its roles", async () => {
    const labels = { app: 'theirs' };
    const template = {
      metadata: { labels },
      spec: { containers: [{ name: 'a', image: 'mirror.example/keycloak/keycloak-operator:26.0.0' }] },
    };
    const theirs = { namespace: 'default', name: 'sso' };
    const role = { name: 'keycloakcontroller-cluster-role' };
    await plane.apply([
      {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        metadata: theirs,
        spec: { selector: { matchLabels: labels }, template },
      },
      { apiVersion: CLUSTER_ROLE.apiVersion, kind: CLUSTER_ROLE.kind, metadata: role },
    ] as any);
    const install = await run('install', '--no-wait', ...only('keycloak'));
    expect(install.stderr).toContain('left as it is, since Deployment default/sso');
    expect(install.stdout).toContain('Deployment default/sso');
    expect((await run('uninstall', ...only('keycloak'))).stdout).toContain('keycloak: kept');
    expect(await plane.client.find(CLUSTER_ROLE, role)).toBeDefined();
    await plane.client.delete(DEPLOYMENT, theirs);
    await plane.client.delete(CLUSTER_ROLE, role);
  });

  test('cert-manager under other names is neither doubled nor purged', async () => {
    const labels = { app: 'certs' };
    const containers = [{ name: 'a', image: 'quay.io/jetstack/cert-manager-controller:v1.19.0' }];
    const theirs = { namespace: 'default', name: 'certs-cert-manager' };
    const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
    await plane.apply([{ apiVersion: 'apps/v1', kind: 'Deployment', metadata: theirs, spec }] as any);
    const install = await run('install', '--no-wait', ...only('cert-manager'));
    expect(install.stderr).toContain('left as it is, since Deployment default/certs-cert-manager');
    expect(await plane.client.find(NAMESPACE, { name: 'cert-manager' })).toBeUndefined();
    expect((await run('verify', ...only('cert-manager'))).code).toBe(1);
    expect((await run('uninstall', ...only('cert-manager'))).stdout).toContain('cert-manager: kept');
    const purge = await run('uninstall', '--purge', '--yes', '--force', ...only('cert-manager'));
    expect(purge).toMatchObject({ code: 1, stderr: expect.stringContaining('certs-cert-manager still uses') });
    await plane.client.delete(DEPLOYMENT, theirs);
  });

  test('a purge leaves the CRDs and Clusters of a CloudNativePG that it never installed', async () => {
    const { apiVersion, group, kind, plural } = CNPG_CLUSTER;
    const schema = { openAPIV3Schema: { type: 'object' } };
    const versions = [{ name: 'v1', served: true, storage: true, schema }];
    const crd = {
      apiVersion: CRD.apiVersion,
      kind: CRD.kind,
      metadata: { name: `${plural}.${group}` },
      spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
    };
    const cluster = { apiVersion, kind, metadata: { namespace: 'default', name: 'theirs' } };
    await plane.client.create(CRD, crd as any);
    await eventually(() => plane.client.apply(CNPG_CLUSTER, cluster, { fieldManager: 'theirs' }));
    for (const force of [[], ['--force']]) {
      expect(await run('uninstall', '--purge', '--yes', ...force, ...only('cloudnative-pg'))).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/cloudnative-pg: kept, since .*clusters.postgresql.cnpg.io was not installed by/),
      });
    }
    expect((await plane.client.get(CNPG_CLUSTER, cluster)).metadata.deletionTimestamp).toBeUndefined();
    await plane.client.delete(CRD, crd);
    await eventually(async () => expect(await plane.client.find(CRD, crd)).toBeUndefined());
  });

  test('nothing follows cert-manager until its webhook answers', async () => {
    const { code, stdout, stderr } = await run('install', '--timeout', '10s');
    expect(code).toBe(1);
    expect(stderr).toContain('keycloak was not applied, since it needs cert-manager');
    expect(stdout).toMatch(/the webhook for Issuer +waiting .*failed calling webhook/);
    expect(await plane.client.find(NAMESPACE, { name: 'cnpg-system' })).toBeUndefined();
    expect((await run('verify')).code).toBe(1);
  });

  test('a second run finishes the work', async () => {
    // No pod runs here, so each webhook is told to let everything through.
    const matchConditions = [{ name: 'never', expression: 'false' }];
    const bypassWebhooks = async () => {
      for (const type of WEBHOOKS)
        for (const each of (await plane.client.list(type)) as any[]) {
          if (each.webhooks[0].matchConditions) continue;
          await plane.client.update(type, {
            ...each,
            webhooks: each.webhooks.map((one) => ({ ...one, matchConditions })),
          });
        }
    };
    standIns.push(repeat(bypassWebhooks, 500));
    const result = await run('install', '-o', 'json');
    expect(result).toMatchObject({ code: 0 });
    const states = JSON.parse(result.stdout).checks.map(({ of, state }) => `${of} ${state}`);
    expect([...new Set(states)]).toEqual(IDS.map((id) => `${id} ready`));
    expect(await run('verify')).toMatchObject({ code: 0 });
  }, 240_000);

  test('a further run keeps the patches and the skips of the last', async () => {
    const patches = [{ target: { kind: 'Deployment' }, merge: { spec: { replicas: 2 } } }];
    const file = join(scratch({ 'o.json': JSON.stringify({ rabbitMq: { patches } }) }), 'o.json');
    expect(await run('install', '--no-wait', '--options', file, ...only('rabbitmq'))).toMatchObject({ code: 0 });
    const { code, stderr } = await run('install', '--no-wait');
    expect(code).toBe(0);
    expect(stderr.match(/^\S+(?=: applying)/gm)).toEqual(['rabbitmq']);
    expect(await plane.client.list(DEPLOYMENT, { namespace: 'rabbitmq-system' })).toContainEqual(
      expect.objectContaining({ spec: expect.objectContaining({ replicas: 2 }) }),
    );
  });

  test("a later version is not replaced, and someone else's install is left as it is", async () => {
    const inventory = { namespace: 'keycloak', name: 'keycloak-inventory' };
    const data = { 'inventory.json': JSON.stringify({ version: '26.10.0', objects: [] }) };
    await plane.client.patch(CONFIG_MAP, inventory, { data });
    expect(await run('install', ...only('keycloak'))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('26.10.0 is installed'),
    });

    await plane.client.delete(CONFIG_MAP, inventory);
    const operator = { namespace: 'keycloak', name: 'keycloak-operator' };
    await plane.client.patch(DEPLOYMENT, operator, { metadata: { managedFields: [{}] } });
    expect(await run('install', ...only('keycloak'))).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('keycloak: left as it is'),
    });
    expect(await plane.client.find(CONFIG_MAP, inventory)).toBeUndefined();
  });

  test('an uninstall keeps the CRDs and the operators that are needed, and a purge neither', async () => {
    const metadata = { name: 'mine', namespace: 'default' };
    await plane.client.create(ISSUER, {
      apiVersion: ISSUER.apiVersion,
      kind: ISSUER.kind,
      metadata,
      spec: { selfSigned: {} },
    } as any);
    const crds = (await plane.client.list(CRD, { metadataOnly: true })).length;
    const removal = await run('uninstall');
    expect(removal).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('cert-manager: kept, since Issuer default/mine still needs it'),
    });
    expect(new Set(await deployments())).toEqual(new Set(['cert-manager', 'keycloak']));
    expect(await plane.client.list(CRD, { metadataOnly: true })).toHaveLength(crds);

    const purge = await run('uninstall', '--purge', '--yes', ...only('cert-manager'));
    expect(purge).toMatchObject({ code: 0, stderr: expect.stringContaining('  Issuer default/mine\n') });
    expect(await deployments()).toEqual(['keycloak']);
    expect(await plane.client.find(CRD, { name: 'issuers.cert-manager.io' })).toBeUndefined();

    // The uninstall above left these CRDs, and they are still ours to purge.
    const later = await run('uninstall', '--purge', '--yes', ...only('rabbitmq'));
    expect(later).toMatchObject({ code: 0, stdout: 'rabbitmq: removed\n' });
    expect(await plane.client.find(CRD, { name: 'rabbitmqclusters.rabbitmq.com' })).toBeUndefined();
  }, 240_000);
});
