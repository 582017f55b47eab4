import { readFileSync, writeFileSync } from 'node:fs';
import https from 'node:https';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { installObjects } from '../../../src/constructs/operator/install';
import { CLUSTER_ROLE, CLUSTER_ROLE_BINDING, CONFIG_MAP, CRD, DEPLOYMENT } from '../../../src/core/builtin-types';
import { resourceType } from '../../../src/core/objects';
import { toCrd } from '../../../src/definition/crd';
import { KubeClient } from '../../../src/kube/client';
import { ilm } from '../../../src/operators/ilm/definition';
import { systemClock } from '../../../src/runtime/process/clock';
import { defineController } from '../../../src/runtime/controller';
import { scrapeAccess } from '../../../src/runtime/process/scrape-access';
import { selfSignedCertificate } from '../../../src/runtime/process/self-signed';
import { ControlPlane } from '../../../src/testing/control-plane';
import { eventually } from '../../../src/testing/eventually';
import { Server } from '../../../src/testing/process';
import { runOperator } from '../../../src/testing/run-operator';
import { CLI, keelson } from '../../support/cli';
import { describeWith } from '../../support/needs';
import { scratch } from '../../support/scratch';
import { widgetOperator } from '../../support/widget/definition';
import { runInProcess } from './in-process';

const connectorIn = (namespace): any => ({
  apiVersion: 'otilm.com/v1alpha1',
  kind: 'Connector',
  metadata: { namespace, name: 'c' },
  spec: { image: { repository: 'registry.example.com/connector', tag: '1' }, service: {} },
});

const binding = (role, subject): any => ({
  apiVersion: CLUSTER_ROLE_BINDING.apiVersion,
  kind: CLUSTER_ROLE_BINDING.kind,
  metadata: { name: `test-${role}` },
  roleRef: { kind: CLUSTER_ROLE.kind, name: role },
  subjects: [subject],
});

function scrape(log: string, token?: string, trust: https.RequestOptions = { rejectUnauthorized: false }) {
  const [, address] = /"Serving metrics","address":"([^"]+)"/.exec(log)!;
  return new Promise<[number, string]>((resolve, reject) => {
    const options = { ...trust, headers: token ? { authorization: `Bearer ${token}` } : {} };
    https
      .get(`https://${address}/metrics`, options, async (answer) => resolve([answer.statusCode!, await text(answer)]))
      .on('error', reject);
  });
}

describeWith(['etcd', 'kube-apiserver'], "an operator's process", () => {
  let plane: ControlPlane;
  const certified = selfSignedCertificate('certified');
  const stops: (() => Promise<unknown>)[] = [];

  beforeAll(async () => {
    const apiServerFlags = { 'client-ca-file': join(scratch({ 'ca.crt': certified.cert }), 'ca.crt') };
    plane = await ControlPlane.start({ controllers: false, crds: ilm.kinds.map(toCrd), apiServerFlags });
    await plane.apply([binding('cluster-admin', { kind: 'User', name: 'certified' })]);
  });

  afterAll(async () => {
    await Promise.all(stops.map((stop) => stop()));
    await plane?.stop();
  });

  test.concurrent('is alive but unready until its CRD arrives, and serves metrics only to those allowed', async () => {
    const operator = await runOperator(plane, widgetOperator, { crds: false, wait: false, args: ['--metrics-secure'] });
    stops.push(() => operator.kill());
    await eventually(() => expect(operator.log).toContain('Widget (test.keelson.dev/v1) is not installed'));
    expect((await fetch(`${operator.probeUrl}/healthz`)).status).toBe(200);
    expect((await fetch(`${operator.probeUrl}/readyz`)).status).toBe(500);
    await plane.apply(widgetOperator.kinds.map(toCrd));
    await operator.ready();

    const token = await plane.tokenFor(operator.account);
    const answers = await Promise.all([undefined, 'wrong', token].map((each) => scrape(operator.log, each)));
    expect(answers.map(([status]) => status)).toEqual([401, 401, 403]);

    await plane.apply([binding('system:monitoring', { kind: 'ServiceAccount', ...operator.account })]);
    await eventually(async () => {
      const [, metrics] = await scrape(operator.log, token);
      expect(metrics).toContain('controller_runtime_reconcile_total{controller="widget",result="success"} 0');
      expect(metrics).toContain('workqueue_depth{name="widget",controller="widget"} 0');
      expect(metrics).toMatch(/^rest_client_requests_total\{code="200",method="GET".*\} [1-9]/m);
      expect(metrics).toContain('process_resident_memory_bytes');
    });
  });

  test.concurrent('guards its metrics alike with no ClusterRole, and never asks with its own certificate', async () => {
    const namespace = await plane.namespace();
    const options = { namespace, watchNamespace: namespace, crds: false, args: ['--metrics-secure'] };
    const operator = await runOperator(plane, ilm, options);
    stops.push(() => operator.kill());
    const token = await plane.tokenFor(operator.account);
    const answers = await Promise.all(
      [undefined, 'wrong', token, plane.access.token].map((each) => scrape(operator.log, each)),
    );
    expect(answers.map(([status]) => status)).toEqual([401, 401, 403, 200]);
    expect(operator.requests()).toContainEqual(expect.objectContaining({ resource: 'tokenreviews', code: 403 }));

    // The certificate is an administrator's, and the impersonation takes away its right to review tokens.
    const client = new KubeClient({ url: plane.access.url, ca: plane.access.ca, ...certified });
    stops.push(async () => client.close());
    expect(await scrapeAccess(client.impersonate('nobody'))(token)).toBe('forbidden');
  });

  test.concurrent('serves several namespaces, and no other, with Roles in those alone', async () => {
    const namespaces = [await plane.namespace(), await plane.namespace(), await plane.namespace()];
    const [first, second, unwatched] = namespaces;
    const install = installObjects(ilm, { watchNamespace: second, crds: false, image: 'never-pulled' });
    await plane.apply([
      ...install.filter(({ metadata }) => metadata.namespace === second),
      ...namespaces.map(connectorIn),
    ]);
    const env = { WATCH_NAMESPACE: `${first}, ${second},${first}` };
    const operator = await runOperator(plane, ilm, { crds: false, watchNamespace: first, env });
    stops.push(() => operator.kill());

    for (const namespace of [first, second]) {
      const deployment = await eventually(() => plane.client.get(DEPLOYMENT, { namespace, name: 'c' }));
      await plane.client.delete(DEPLOYMENT, deployment);
      await eventually(() => plane.client.get(DEPLOYMENT, deployment));
    }
    await operator.idle();
    expect(await plane.client.list(DEPLOYMENT, { namespace: unwatched })).toEqual([]);
    expect(operator.requests().filter(({ code }) => code === 403)).toEqual([]);
  });

  test.concurrent('fails /healthz while a pass does not end', async () => {
    const namespace = await plane.namespace();
    let skewMs = 0;
    let endPass: (() => void) | undefined;
    const controller = defineController(
      { name: 'stuck', serves: { type: CONFIG_MAP } },
      { passive: true, reconcile: () => new Promise<void>((resolve) => (endPass = resolve)) },
    );
    const clock = { ...systemClock, now: () => new Date(Date.now() + skewMs) };
    const operator = await runInProcess(plane, namespace, controller, clock);
    stops.push(operator.stop);
    await plane.apply([{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name: 'c' } }]);
    await eventually(() => endPass !== undefined);

    expect(await operator.health()).toBe('200 ok');
    skewMs = 16 * 60_000;
    expect(await operator.health()).toBe('500 a pass of controller stuck has not finished in time');
    endPass!();
    await eventually(async () => expect(await operator.health()).toBe('200 ok'));
  });

  test.concurrent('under a backlog, puts off a provisional first status once, and no other', async () => {
    const namespace = await plane.namespace();
    const type = resourceType<any>('backlog.keelson.dev/v1', 'Ticket', 'tickets');
    await plane.apply([toCrd({ ...widgetOperator.kinds[0], type })]);
    const names = ['a', 'b-failed', 'c-begun', 'd', 'e', 'f'];
    const { apiVersion, kind } = type;
    await plane.apply(names.map((name) => ({ apiVersion, kind, metadata: { namespace, name }, spec: {} })));
    const status = { phase: 'Waiting' };
    await plane.client.patch(type, { namespace, name: 'c-begun' }, { status }, { subresource: 'status' });

    const passes: string[] = [];
    const controller = defineController(
      { name: 'backlog', serves: { type } },
      {
        concurrency: 1,
        isProvisional: ({ phase }) => phase === 'Starting',
        reconcile(pass) {
          const { name } = pass.object.metadata;
          passes.push(name);
          pass.setStatus({ phase: name === 'b-failed' ? 'Failed' : 'Starting' });
        },
      },
    );
    stops.push((await runInProcess(plane, namespace, controller)).stop);
    await eventually(async () => {
      const phases = (await plane.client.list(type, { namespace })).map((ticket) => ticket.status?.phase);
      expect(phases).toEqual(['Starting', 'Failed', 'Starting', 'Starting', 'Starting', 'Starting']);
    });
    expect(passes.slice(0, 8)).toEqual([...names, 'a', 'd']);
    expect(passes.filter((name) => /^[a-d]/.test(name))).toHaveLength(6);
  });

  test.concurrent('sees a field that the CRD gained while the watch was open', async () => {
    const namespace = await plane.namespace();
    const type = resourceType<any>('growing.keelson.dev/v1', 'Sprocket', 'sprockets');
    const wide = toCrd({ ...widgetOperator.kinds[0], type });
    const narrow: any = structuredClone(wide);
    narrow.spec.versions[0].schema.openAPIV3Schema.properties.spec = {
      type: 'object',
      properties: { old: { type: 'string' } },
    };
    await plane.apply([narrow]);
    const echo = defineController(
      { name: 'echo', serves: { type } },
      { reconcile: (pass) => pass.setStatus({ ...pass.object.spec, generation: pass.object.metadata.generation }) },
    );
    stops.push((await runInProcess(plane, namespace, echo)).stop);
    const echoes = async (spec) => {
      const sprocket = { apiVersion: type.apiVersion, kind: type.kind, metadata: { namespace, name: 's' }, spec };
      await eventually(() => plane.apply([sprocket]));
      await eventually(async () => expect((await plane.client.get(type, sprocket)).status).toMatchObject(spec));
    };

    await echoes({ old: 'a' });
    await plane.apply([wide]);
    await echoes({ old: 'a', added: 'b' });
  });

  test.concurrent('skips a cleanup when the CRD is being deleted, unless it only undoes', async () => {
    const namespace = await plane.namespace();
    const cleaned: string[] = [];
    const serve = async (kind: string, onlyUndoes: boolean) => {
      const type = resourceType<any>('doomed.keelson.dev/v1', kind, `${kind.toLowerCase()}s`);
      const crd = toCrd({ ...widgetOperator.kinds[0], type });
      await plane.apply([crd]);
      const cleanup = ({ object }) => void cleaned.push(`${kind} ${object.metadata.name}`);
      const finalizer = { name: 'test.keelson.dev/hold', cleanup, onlyUndoes };
      const controller = defineController({ name: 'doomed', serves: { type } }, { reconcile() {}, finalizer });
      stops.push((await runInProcess(plane, namespace, controller)).stop);
      const metadata = (name) => ({ namespace, name, finalizers: [finalizer.name] });
      await plane.apply(
        ['a', 'b'].map((name) => ({ apiVersion: type.apiVersion, kind, metadata: metadata(name), spec: {} })),
      );

      await plane.client.delete(type, { namespace, name: 'a' });
      await eventually(async () => expect(await plane.client.list(type, { namespace })).toHaveLength(1));
      await plane.client.delete(CRD, crd);
      await eventually(async () => expect(await plane.client.find(type, { namespace, name: 'b' })).toBeUndefined());
    };
    await Promise.all([serve('Vault', false), serve('Cordon', true)]);
    expect([...new Set(cleaned)].sort()).toEqual(['Cordon a', 'Cordon b', 'Vault a']);
  });

  test.concurrent.each(['a token', 'a credential plugin', 'a client certificate'])(
    'keelson run reconciles with %s',
    async (method) => {
      const namespace = await plane.namespace();
      const config = JSON.parse(readFileSync(plane.kubeconfig, 'utf8'));
      const apiVersion = 'client.authentication.k8s.io/v1';
      const credential = JSON.stringify({ apiVersion, kind: 'ExecCredential', status: { token: plane.access.token } });
      const plugin = { exec: { apiVersion, command: 'echo', args: [credential] } };
      const user = {
        'a token': { token: plane.access.token },
        'a credential plugin': plugin,
        // Files are named relative to the kubeconfig.
        'a client certificate': { 'client-certificate': 'client.crt', 'client-key-data': btoa(certified.key) },
      }[method];
      const serving = selfSignedCertificate('metrics.test');
      const folder = scratch({
        empty: '',
        users: JSON.stringify({ users: [{ name: 'test', user }] }),
        'client.crt': certified.cert,
        'tls.crt': serving.cert,
        'other.key': serving.key,
      });
      writeFileSync(
        join(folder, 'rest'),
        JSON.stringify({ ...config, users: [{ name: 'test', user: { token: 'outranked' } }] }),
      );

      const KUBECONFIG = ['empty', 'users', 'missing', 'rest'].map((file) => join(folder, file)).join(delimiter);
      const server = new Server(
        process.execPath,
        [
          CLI,
          'run',
          'ilm',
          '--watch-namespace',
          namespace,
          '--leader-elect',
          '--namespace',
          namespace,
          '--context',
          'test',
          ...['--metrics-bind-address=127.0.0.1:0', '--metrics-cert-path', folder, '--metrics-cert-key=other.key'],
        ],
        { env: { KUBECONFIG } },
      );
      stops.push(() => server.stop());
      await plane.apply([connectorIn(namespace)]);
      await server.untilReady((signal) =>
        eventually(() => plane.client.get(DEPLOYMENT, { namespace, name: 'c' }), { signal }),
      );
      // Its log comes through a pipe, which may be read later than its work is seen.
      await eventually(() => server.log.includes('Serving metrics'));
      const [status] = await scrape(server.log, plane.access.token, { ca: serving.cert, servername: 'metrics.test' });
      expect(status).toBe(200);
      expect(await server.stop('SIGINT')).toBe(0);
    },
  );

  test.concurrent.each([
    [['--leader-elekt'], 2, 'unknown flag --leader-elekt; did you mean "leader-elect"?'],
    [[], 1, 'no kubeconfig at /nonexistent'],
  ])('keelson run ilm %j explains itself', async (args, code, message) => {
    expect(await keelson(['run', 'ilm', ...args])).toMatchObject({ code, stderr: expect.stringContaining(message) });
  });

  test.concurrent('names a metrics certificate that it cannot use', async () => {
    const folder = scratch({ 'tls.crt': 'not PEM', 'tls.key': certified.key });
    const flags = ['--metrics-bind-address=127.0.0.1:0', '--metrics-cert-path', folder];
    const { code, stderr } = await keelson(['run', 'ilm', '--kubeconfig', plane.kubeconfig, ...flags]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining(`cannot use tls.crt and tls.key in ${folder} for metrics`),
    ]);
    expect(stderr).not.toContain('    at ');
  });

  test.concurrent('the client lists past one page, and deletes only under its preconditions', async () => {
    const { client } = plane;
    const namespace = await plane.namespace();
    const create = (name) =>
      client.create(CONFIG_MAP, {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { namespace, name },
        data: { a: '1' },
      });
    const [first] = await Promise.all(Array.from({ length: 101 }, (_, index) => create(`c${index}`)));

    const listed = await client.list(CONFIG_MAP, { namespace, metadataOnly: true });
    expect(listed.map(({ kind, data }) => [kind, data])).toEqual(Array(101).fill(['ConfigMap', undefined]));
    await expect(client.delete(CONFIG_MAP, first, { preconditions: { uid: 'other' } })).rejects.toMatchObject({
      code: 409,
    });
    await expect(client.impersonate('nobody').delete(CONFIG_MAP, first)).rejects.toMatchObject({ reason: 'Forbidden' });
    expect([await client.delete(CONFIG_MAP, first), await client.delete(CONFIG_MAP, first)]).toEqual([true, false]);
  });
});
