import { CONFIG_MAP, CRD, DEPLOYMENT, EVENT, SECRET, SERVICE, SERVICE_ACCOUNT } from '../../../src/core/builtin-types';
import { toCrd } from '../../../src/definition/crd';
import { ControlPlane } from '../../../src/testing/control-plane';
import { eventually } from '../../../src/testing/eventually';
import { runOperator, type RunningOperator } from '../../../src/testing/run-operator';
import { describeWith } from '../../support/needs';
import { GADGET, WIDGET } from '../../support/widget/declaration';
import { widgetOperator } from '../../support/widget/definition';

const object = ({ apiVersion, kind }, name, rest = {}, metadata = {}): any => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...rest,
});

const deployment = (container = {}, spec = {}) =>
  object(DEPLOYMENT, 'app', {
    spec: {
      selector: { matchLabels: { app: 'app' } },
      template: {
        metadata: { labels: { app: 'app' } },
        spec: { containers: [{ name: 'app', image: 'app:1', ...container }] },
      },
      ...spec,
    },
  });

const service = object(SERVICE, 'app', { spec: { selector: { app: 'app' }, ports: [{ name: 'http', port: 80 }] } });

describeWith(['etcd', 'kube-apiserver'], 'the controller loop', () => {
  let plane: ControlPlane;
  let operator: RunningOperator;

  beforeAll(async () => {
    plane = await ControlPlane.start({ controllers: false });
    // OLM asks for all namespaces with an empty variable.
    operator = await runOperator(plane, widgetOperator, {
      settings: { greeting: 'hello' },
      env: { WATCH_NAMESPACE: '' },
    });
  });

  afterAll(async () => {
    await operator?.kill();
    await plane?.stop();
  });

  /** A namespace of its own, with one Widget named `w`. */
  async function scene() {
    const namespace = await plane.namespace();
    const { client } = plane;
    const find = (type, name = 'app'): Promise<any> => client.find(type, { namespace, name });
    const put = (spec, metadata = {}) =>
      client.apply(WIDGET, object(WIDGET, 'w', { spec }, { namespace, ...metadata }));
    const ready = () =>
      eventually(async () => {
        const widget = await find(WIDGET, 'w');
        expect(widget.status.conditions).toMatchObject([
          { status: 'True', observedGeneration: widget.metadata.generation },
        ]);
        return widget;
      });
    return {
      namespace,
      find,
      put,
      ready,
      settle: (spec) => put(spec).then(ready),
      create: (type, body, options?): Promise<any> =>
        client.create(type, { ...body, metadata: { ...body.metadata, namespace } }, options),
      edit: (type, patch, name = 'app') => client.patch(type, { namespace, name }, patch, { fieldManager: 'kubectl' }),
      remove: (type, name = 'app') => client.delete(type, { namespace, name }),
      events: async () => (await client.list(EVENT, { namespace })).map(({ reason, count }) => `${reason} x${count}`),
      writes: () => operator.writes().filter((write) => write.namespace === namespace),
      until: (type, expected, name = 'app') =>
        eventually(async () => expect(await find(type, name)).toMatchObject(expected)),
    };
  }

  test.concurrent('creates owned children with one write each, and reports once', async () => {
    const { settle, find, writes } = await scene();
    const respelled = { resources: { limits: { cpu: '0.5' } }, env: [{ name: 'EMPTY', value: '' }], args: [] };
    const widget = await settle({ children: [deployment(respelled), service, object(SERVICE_ACCOUNT, 'app')] });

    expect(widget.status.greeting).toBe('hello');
    expect((await find(DEPLOYMENT)).metadata).toMatchObject({
      labels: { 'app.kubernetes.io/managed-by': 'widget-operator' },
      ownerReferences: [{ uid: widget.metadata.uid, controller: true }],
    });
    await eventually(() =>
      expect(
        writes()
          .map(({ resource }) => resource)
          .sort(),
      ).toEqual(['deployments', 'serviceaccounts', 'services', 'widgets/status']),
    );
  });

  test.concurrent('repairs the fields that it set, and leaves the others', async () => {
    const { settle, edit, until, remove, find } = await scene();
    await settle({ children: [deployment({ args: ['serve'], env: [{ name: 'A', value: '1' }] }), service] });
    const container = '/spec/template/spec/containers/0';
    const restored = {
      spec: {
        replicas: 4,
        template: { spec: { containers: [{ image: 'app:1', args: ['serve'], env: [{ name: 'A', value: '1' }] }] } },
      },
    };

    await edit(DEPLOYMENT, { spec: { replicas: 4 } });
    for (const drift of [
      { op: 'replace', path: `${container}/image`, value: 'other:1' },
      { op: 'add', path: `${container}/args/-`, value: '--debug' },
      { op: 'remove', path: `${container}/env` },
    ]) {
      await edit(DEPLOYMENT, [drift]);
      await until(DEPLOYMENT, restored);
    }
    await remove(SERVICE);
    await eventually(async () => expect(await find(SERVICE)).toBeDefined());
  });

  test.concurrent('repairs a renumbered port, which an apply alone would double', async () => {
    const { settle, edit, until } = await scene();
    await settle({ children: [service] });
    await edit(SERVICE, [{ op: 'replace', path: '/spec/ports/0/port', value: 81 }]);
    await until(SERVICE, { spec: { ports: [{ name: 'http', port: 80 }] } });

    await settle({ children: [{ ...service, spec: { ports: [{ name: 'http', port: 82 }] } }] });
    await until(SERVICE, { spec: { ports: [{ name: 'http', port: 82 }] } });
  });

  test.concurrent('repairs an empty block that was swapped for another', async () => {
    const { settle, edit, find } = await scene();
    const wanted = deployment({ resources: {} });
    const volumes = [{ name: 'scratch', emptyDir: {} }];
    wanted.spec.template.spec.volumes = volumes;
    wanted.spec.template.metadata.annotations = {};
    await settle({ children: [wanted] });
    const value = { name: 'scratch', configMap: { name: 'other' } };
    await edit(DEPLOYMENT, [{ op: 'replace', path: '/spec/template/spec/volumes/0', value }]);
    await eventually(async () => expect((await find(DEPLOYMENT)).spec.template.spec.volumes).toEqual(volumes));
  });

  test.concurrent('switches to a strategy that the defaults of the old one forbid', async () => {
    const { settle, find } = await scene();
    await settle({ children: [deployment()] });
    await settle({ children: [deployment({}, { strategy: { type: 'Recreate' } })] });
    expect((await find(DEPLOYMENT)).spec.strategy).toEqual({ type: 'Recreate' });
  });

  test.concurrent("keeps a Secret's values right without a hash of them", async () => {
    const { settle, edit, until, find } = await scene();
    const secret = (password) => object(SECRET, 'app', { stringData: { password } });
    await settle({ children: [secret('one')] });
    const { annotations } = (await find(SECRET)).metadata;

    await settle({ children: [secret('two')] });
    expect((await find(SECRET)).metadata.annotations).toEqual(annotations);
    await edit(SECRET, { stringData: { password: 'three' } });
    await until(SECRET, { data: { password: btoa('two') } });
  });

  test.concurrent('prunes only what this very resource controls and does not retain', async () => {
    const { settle, create, find } = await scene();
    const labels = { 'app.kubernetes.io/managed-by': 'widget-operator' };
    const earlier = { apiVersion: WIDGET.apiVersion, kind: 'Widget', name: 'w', uid: 'earlier', controller: true };
    await create(CONFIG_MAP, object(CONFIG_MAP, 'labelled', {}, { labels }));
    await create(CONFIG_MAP, object(CONFIG_MAP, 'earlier', {}, { labels, ownerReferences: [earlier] }));
    await settle({ children: [object(CONFIG_MAP, 'owned')], retained: [object(CONFIG_MAP, 'retained')] });

    await settle({ children: [] });
    expect(await find(CONFIG_MAP, 'owned')).toBeUndefined();
    for (const name of ['labelled', 'earlier']) expect(await find(CONFIG_MAP, name)).toBeDefined();
    expect((await find(CONFIG_MAP, 'retained')).metadata).not.toHaveProperty('ownerReferences');
  });

  test.concurrent.each([
    ['watched whole', CONFIG_MAP],
    ['watched by label', SERVICE_ACCOUNT],
  ])("reports someone else's object of a kind that is %s, and writes nothing until it is gone", async (_how, type) => {
    const { put, create, events, writes, remove, ready } = await scene();
    await create(type, object(type, 'app'));
    await put({ children: [service, object(type, 'app')] });
    await eventually(async () => expect(await events()).toEqual(['NameTaken x1']));
    expect(writes().filter(({ resource, code }) => resource !== 'events' && code < 300)).toEqual([]);

    await remove(type);
    await ready();
  });

  test.concurrent('reports a child with a field that its kind lacks, and does not retry', async () => {
    const { put, namespace, remove } = await scene();
    await put({ children: [deployment({ imagee: 'typo' })] });
    await eventually(async () =>
      expect(await plane.client.list(EVENT, { namespace })).toMatchObject([
        { type: 'Warning', message: expect.stringContaining('imagee') },
      ]),
    );
    await eventually(() => expect(operator.log).toMatch(/imagee.*"retry":false/));
    await remove(WIDGET, 'w');
  });

  test.concurrent('never acts outside the namespace of the resource', async () => {
    const { put, events } = await scene();
    await put({ children: [object(CONFIG_MAP, 'escaped', {}, { namespace: 'default' })] });
    await eventually(async () => expect(await events()).toEqual(['ReconcileFailed x1']));
    expect(await plane.client.find(CONFIG_MAP, { namespace: 'default', name: 'escaped' })).toBeUndefined();
  });

  test.concurrent(
    "takes over another program's child with its pod template unchanged, and can then remove its fields",
    async () => {
      const { put, create, settle, find } = await scene();
      const wanted = deployment({ env: [{ name: 'OLD', value: '1' }], ports: [{ containerPort: 80 }] });
      const { metadata } = await put({}, { annotations: { 'keelson.dev/paused': 'true' } });
      const ownerReferences = [
        { apiVersion: WIDGET.apiVersion, kind: 'Widget', name: 'w', uid: metadata.uid, controller: true },
      ];
      const original = await create(
        DEPLOYMENT,
        { ...wanted, metadata: { name: 'app', ownerReferences } },
        { fieldManager: 'manager' },
      );

      await settle({ children: [wanted] });
      expect(await find(DEPLOYMENT)).toMatchObject({ metadata: { uid: original.metadata.uid } });
      expect((await find(DEPLOYMENT)).spec).toEqual(original.spec);
      await settle({ children: [deployment()] });
      expect((await find(DEPLOYMENT)).spec.template.spec.containers[0]).not.toHaveProperty('env');
    },
  );

  test.concurrent('wakes for a Secret that it read, and fetches each version once', async () => {
    const { settle, create, edit, until, namespace } = await scene();
    await create(SECRET, object(SECRET, 'unrelated', { stringData: { a: '1' } }));
    await settle({ secret: 'app' });
    await create(SECRET, object(SECRET, 'app', { stringData: { a: '1' } }));
    await until(WIDGET, { status: { secretKeys: ['a'] } }, 'w');
    await edit(SECRET, { stringData: { b: '2' } });
    await until(WIDGET, { status: { secretKeys: ['a', 'b'] } }, 'w');
    await settle({ secret: 'app', children: [service] });

    const fetched = operator
      .requests()
      .filter((each) => each.namespace === namespace && each.resource === 'secrets' && each.code === 200);
    expect(fetched.map(({ name }) => name)).toEqual(['app', 'app']);
  });

  test.concurrent('repairs nothing while paused, and goes on afterwards', async () => {
    const { settle, edit, until, remove, find, ready } = await scene();
    await settle({ children: [service] });
    await edit(WIDGET, { metadata: { annotations: { 'keelson.dev/paused': 'true' } } }, 'w');
    await remove(SERVICE);
    await edit(WIDGET, { spec: { note: 'seen' } }, 'w');
    await until(
      WIDGET,
      { status: { conditions: [{ type: 'Ready' }, { type: 'Paused', observedGeneration: 2 }] } },
      'w',
    );
    expect(await find(SERVICE)).toBeUndefined();

    await edit(WIDGET, { metadata: { annotations: null } }, 'w');
    await ready();
    expect(await find(SERVICE)).toBeDefined();
  });

  test.concurrent('holds a deleted resource until its cleanup is done', async () => {
    const { settle, create, remove, until, find } = await scene();
    await create(CONFIG_MAP, object(CONFIG_MAP, 'app'));
    await settle({ heldBy: 'app' });
    await remove(WIDGET, 'w');
    await until(WIDGET, { status: { conditions: [{ reason: 'Held' }] } }, 'w');
    await remove(CONFIG_MAP);
    await eventually(async () => expect(await find(WIDGET, 'w')).toBeUndefined());
  });

  test.concurrent('releases a resource that is deleted with orphaning, without its cleanup', async () => {
    const { settle, create, until, events } = await scene();
    await create(CONFIG_MAP, object(CONFIG_MAP, 'app'));
    const widget = await settle({ heldBy: 'app' });
    await plane.client.delete(WIDGET, widget, { propagationPolicy: 'Orphan' });
    await until(WIDGET, { metadata: { finalizers: ['orphan'] } }, 'w');
    expect(await events()).toEqual(['CleanupSkipped x1']);
  });

  test.concurrent('sends an Event once while it stands, and counts it when it returns', async () => {
    const { settle, events } = await scene();
    await settle({ note: 'one' });
    await settle({ note: 'one', children: [service] });
    await settle({ children: [] });
    expect(await events()).toEqual(['Noted x1']);
    await settle({ note: 'one' });
    await eventually(async () => expect(await events()).toEqual(['Noted x2']));
  });

  describe('afterwards', () => {
    test('follows an optional kind as its CRD comes and goes', async () => {
      const { settle, create, until, find } = await scene();
      expect((await settle({})).status).not.toHaveProperty('gadgets');
      const crd = toCrd({ ...widgetOperator.kinds[0], type: GADGET });
      await plane.apply([crd]);
      await until(WIDGET, { status: { gadgets: 0 } }, 'w');
      await create(GADGET, object(GADGET, 'g', { spec: {} }));
      await until(WIDGET, { status: { gadgets: 1 } }, 'w');
      await plane.client.delete(CRD, crd);
      await eventually(async () => expect((await find(WIDGET, 'w')).status).not.toHaveProperty('gadgets'));
    });

    test('writes nothing after a restart', async () => {
      await operator.idle();
      const before = operator.writes().length;
      await operator.restart();
      await operator.idle();
      expect(operator.writes().slice(before)).toEqual([]);
    });

    test('logs JSON, and ends cleanly on SIGTERM', async () => {
      expect(await operator.stop()).toBe(0);
      const lines = operator.log
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line));
      expect(lines).toContainEqual(
        expect.objectContaining({ level: 'info', msg: 'Starting workers', controller: 'widget' }),
      );
      expect(lines.map(({ msg }) => msg)).not.toContain('Unexpected error');
    });
  });
});
