import { X509Certificate } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { CONFIG_MAP, DEPLOYMENT, INGRESS, SECRET, SERVICE } from '../../../../src/core/builtin-types';
import { CERTIFICATE, ISSUER, OPENSHIFT_ROUTE } from '../../../../src/core/foreign-types';
import { toCrd } from '../../../../src/definition/crd';
import { ilm } from '../../../../src/operators/ilm/definition';
import { PLATFORM } from '../../../../src/operators/ilm/platform/declaration';
import { CLIENT_TRAFFIC_POLICY, TRAEFIK_TLS_OPTION } from '../../../../src/operators/ilm/platform/edge/types';
import { labelsOf } from '../../../../src/operators/ilm/platform/names';
import { PAUSED, stampChild } from '../../../../src/kube/ssa/stamp';
import { ControlPlane } from '../../../../src/testing/control-plane';
import { eventually } from '../../../../src/testing/eventually';
import { freePort, Server } from '../../../../src/testing/process';
import { type RunningOperator, runOperator } from '../../../../src/testing/run-operator';
import { tool } from '../../../../src/tools/tools';
import { readObjects } from '../../../../src/yaml/files';
import { conditionOf, IlmScene } from '../../../support/ilm/scene';
import { certificateCoreReads, runEcho, runKong, send } from '../../../support/kong';
import { describeWith, upstreamPath } from '../../../support/needs';
import { REAL_CERT_MANAGER, runCertManager } from '../../../support/real-controllers/cert-manager';
import { smallCrds } from '../../../support/small-crds';
import { issueCertificate } from '../../../support/upstream-operators/x509';

const NEEDS = ['etcd', 'kube-apiserver', 'traefik', 'nginx', ...REAL_CERT_MANAGER] as const;
const EDGE_SECRET = 'ilm-ingress-tls';
const COMPANY = issueCertificate({ commonName: 'company', isCA: true });
const FROM_CLUSTER_ISSUER = { source: 'issuerRef', issuerRef: { name: 'company', kind: 'ClusterIssuer' } };

const patiently = <T>(check: () => Promise<T>) => eventually(check, { intervalMs: 300, timeoutMs: 120_000 });
const crdsIn = (folder: string) =>
  readdirSync(upstreamPath('crds', folder)).flatMap((file) =>
    readObjects(upstreamPath('crds', folder, file)).map(({ object }) => object),
  );
const pemOf = ({ data }: any) => ({ cert: atob(data['tls.crt']), key: atob(data['tls.key']) });
const secretOf = ({ cert, key }: any) => ({ 'tls.crt': cert, 'tls.key': key });

describeWith(NEEDS, 'the edge, with the real cert-manager and Traefik in front of the guard', () => {
  let plane: ControlPlane;
  let operator: RunningOperator;
  let echo: Awaited<ReturnType<typeof runEcho>>;
  let ports: { web: number; websecure: number };
  const running: { stop(): unknown }[] = [];

  beforeAll(async () => {
    const crds = [...ilm.kinds.map((kind) => toCrd(kind)), ...crdsIn('gateway-api'), ...crdsIn('traefik')];
    plane = await ControlPlane.start({ crds, controllers: false });
    running.push(await runCertManager(plane), (echo = await runEcho()));
    const named = (apiVersion: string, kind: string, name: string, spec: object) => ({
      apiVersion,
      kind,
      metadata: { name },
      spec,
    });
    await plane.apply([
      {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'company', namespace: 'default' },
        stringData: secretOf(COMPANY),
      },
      named('cert-manager.io/v1', 'ClusterIssuer', 'company', { ca: { secretName: 'company' } }),
      named('networking.k8s.io/v1', 'IngressClass', 'traefik', { controller: 'traefik.io/ingress-controller' }),
      named('gateway.networking.k8s.io/v1', 'GatewayClass', 'traefik', {
        controllerName: 'traefik.io/gateway-controller',
      }),
    ] as any);
    ports = { web: await freePort(), websecure: await freePort() };
    const flags = [
      '--global.checkNewVersion=false',
      '--global.sendAnonymousUsage=false',
      ...Object.entries(ports).map(([name, port]) => `--entryPoints.${name}.address=127.0.0.1:${port}`),
      // As Traefik's chart has it.
      '--entryPoints.websecure.http.tls=true',
      // The worst case: Traefik itself removes none of a caller's forwarded headers.
      '--entryPoints.websecure.forwardedHeaders.insecure=true',
      '--providers.providersThrottleDuration=100ms',
      '--providers.kubernetesCRD=true',
      '--providers.kubernetesIngress.nativeLBByDefault=true',
      '--providers.kubernetesGateway.nativeLBByDefault=true',
    ];
    running.push(new Server(tool('traefik'), flags, { env: { KUBECONFIG: plane.kubeconfig } }));
    operator = await runOperator(plane, ilm, { crds: false });
  }, 600_000);

  afterAll(async () => {
    await Promise.all([...running.map((each) => each.stop()), operator?.kill()]);
    await plane?.stop();
  });

  async function prepare(spec: object): Promise<IlmScene> {
    const plain = {
      database: { tls: null, encryptionKey: null },
      messaging: { tls: null },
      common: null,
      registerAdmin: null,
    };
    const scene = await IlmScene.prepare(plane, PLATFORM, 'platform-external', { ...plain, ...spec });
    for (const name of ['database-login', 'broker-login']) await scene.secret(name, { username: 'app', password: 'p' });
    scene.resource.spec.edge.host = `${scene.namespace}.example.com`;
    return scene;
  }

  const trusting = (edge: object) => ({
    edge: { ...edge, tls: { ...FROM_CLUSTER_ISSUER, secretRef: null } },
    common: { trustedCertificates: { secretRef: 'company-ca' } },
    registerAdmin: { certificate: { secretRef: 'admin' } },
    gateway: { trustedIps: ['127.0.0.0/8'] },
  });

  /** Starts the guard that the operator wrote, at its Service's address, and gives a way to call through Traefik. */
  async function serve(scene: IlmScene) {
    const objects = [await scene.find(CONFIG_MAP, 'global-configmap'), await scene.find(DEPLOYMENT, 'api-gateway')];
    const { clusterIP } = (await scene.find(SERVICE, 'api-gateway')).spec;
    running.push(await runKong(objects, () => echo.port, { host: clusterIP, port: 8000 }));
    const { host } = scene.resource.spec.edge;
    return ({ headers = {}, ...options }: any = {}) =>
      send({
        port: ports.websecure,
        servername: host,
        ca: COMPANY.cert,
        path: '/api/v1/auth/profile',
        headers: { host, ...headers },
        ...options,
      });
  }

  test.each([
    ['Ingress', () => ({})],
    [
      'Gateway API',
      () => ({
        type: 'gatewayAPI',
        listenerClientAuth: 'managed',
        gatewayAPI: { gatewayClassName: 'traefik', httpPort: ports.web, httpsPort: ports.websecure },
      }),
    ],
  ])(
    'by %s, a good certificate arrives, a forged one does not, and plain HTTP is redirected',
    async (_, edge) => {
      const admin = issueCertificate({ commonName: 'first-admin' }, COMPANY);
      const scene = await prepare(trusting(edge()));
      await scene.secret('company-ca', { 'ca.crt': COMPANY.cert });
      await scene.secret('admin', { 'tls.crt': admin.cert });
      await scene.create();
      await scene.shows({ EdgeReady: 'True Reconciled', CertificateSignIn: 'True EdgeTrusted' });
      const call = await serve(scene);
      const der = new X509Certificate(admin.cert).raw;

      await patiently(async () => {
        const { headers } = (await call({ ...admin, cert: admin.cert + COMPANY.cert })).echoed;
        expect(certificateCoreReads(headers['ssl-client-cert'])).toEqual(der);
        expect(headers['x-forwarded-proto']).toBe('https');
      });

      const forged = {
        'ssl-client-cert': encodeURIComponent(admin.cert),
        'x-forwarded-tls-client-cert': der.toString('base64'),
        X_Forwarded_Tls_Client_Cert: der.toString('base64'),
        'x-forwarded-for': '127.0.0.1',
      };
      const { headers } = (await call({ headers: forged })).echoed;
      expect([headers['ssl-client-cert'], headers['x-forwarded-for']]).toEqual([undefined, '192.0.2.1']);

      const other = issueCertificate({ commonName: 'other' }, COMPANY);
      const both = (await call({ ...other, headers: forged })).echoed.headers['ssl-client-cert'];
      expect(certificateCoreReads(both)).toEqual(new X509Certificate(other.cert).raw);

      await expect(call(issueCertificate({ commonName: 'first-admin' }))).rejects.toThrow(/alert|ECONNRESET|hang up/);
      expect((await call({ method: 'POST', path: '/api/v1/local/admins' })).status).toBe(404);

      const plain = await call({ port: ports.web, servername: undefined });
      const location = `https://${scene.resource.spec.edge.host}/api/v1/auth/profile`;
      expect(plain).toMatchObject({ status: 301, headers: { location } });
    },
    400_000,
  );

  test("by Gateway API, Traefik's default TLSOption is made only when asked for, and a condition names the field", async () => {
    const gatewayAPI = { gatewayClassName: 'traefik', httpPort: ports.web, httpsPort: ports.websecure };
    const scene = await prepare(trusting({ type: 'gatewayAPI', gatewayAPI }));
    await scene.secret('company-ca', { 'ca.crt': COMPANY.cert });
    await scene.create();
    const live = await scene.shows({
      EdgeReady: 'True Reconciled',
      CertificateSignIn: 'False EdgeAsksForNoCertificate',
    });
    expect(conditionOf(live, 'CertificateSignIn').message).toContain('spec.edge.listenerClientAuth');
    expect(await scene.list(TRAEFIK_TLS_OPTION)).toEqual([]);
  }, 300_000);

  test('Envoy Gateway gets its policy once the kind exists, and its refusal of the policy shows', async () => {
    const scene = await prepare(trusting({ type: 'gatewayAPI', gatewayAPI: { gatewayClassName: 'eg' } }));
    await scene.secret('company-ca', { 'ca.crt': COMPANY.cert });
    await scene.create();
    await scene.shows({ CertificateSignIn: 'False EdgeCRDsMissing' });
    await plane.apply(smallCrds(CLIENT_TRAFFIC_POLICY));
    await scene.shows({ CertificateSignIn: 'True EdgeTrusted' });
    const { metadata } = await scene.sees(CLIENT_TRAFFIC_POLICY, 'platform-edge');
    const conditions = [{ type: 'Accepted', status: 'False', reason: 'Conflicted', message: 'another has attached' }];
    const status = { ancestors: [{ conditions }] };
    await plane.client.patch(CLIENT_TRAFFIC_POLICY, metadata, { status }, { subresource: 'status' });
    await scene.shows({ CertificateSignIn: 'False EdgeAsksForNoCertificate' });
  }, 300_000);

  test("OpenShift's own schema accepts the Route that passes a certificate", async () => {
    await plane.apply(crdsIn('openshift'));
    const scene = await prepare(trusting({ type: 'route', listenerClientAuth: 'existing' }));
    await scene.secret('company-ca', { 'ca.crt': COMPANY.cert });
    await scene.create();
    const spec = { httpHeaders: { actions: { request: [{ action: { type: 'Set' } }] } } };
    await scene.sees(OPENSHIFT_ROUTE, 'ilm-platform-core', { spec });
    await scene.sees(CERTIFICATE, EDGE_SECRET, { status: { revision: 1 } });
  }, 300_000);

  test("the Certificate that cert-manager's shim made is taken over, and not reissued", async () => {
    const duration = {
      'cert-manager.io/duration': '720h',
      'cert-manager.io/subject-organizations': '"Example, Inc.",PKI',
    };
    const tls = { source: 'issuerRef', issuerRef: { name: 'company' }, secretRef: null };
    const scene = await prepare({ edge: { className: 'nginx', annotations: duration, tls } });
    await scene.secret('company', secretOf(COMPANY));
    await scene.put(ISSUER, 'company', { spec: { ca: { secretName: 'company' } } });
    scene.resource.metadata.annotations = { [PAUSED]: 'true' };
    const owner = await scene.create();

    // The Ingress of an operator that leaves the Certificate to the shim.
    const annotations = { ...duration, 'cert-manager.io/issuer': 'company', 'cert-manager.io/issuer-kind': 'Issuer' };
    const { host } = owner.spec.edge;
    const metadata = { name: 'ilm-platform-core', namespace: scene.namespace, annotations };
    const ingress: any = {
      apiVersion: INGRESS.apiVersion,
      kind: INGRESS.kind,
      metadata: { ...metadata, labels: labelsOf(owner, 'ilm-platform-core') },
      spec: { ingressClassName: 'nginx', tls: [{ hosts: [host], secretName: EDGE_SECRET }], rules: [{ host }] },
    };
    const manager = 'ilm-operator';
    await plane.client.apply(INGRESS, stampChild(ingress, { owner, manager, retain: false }), {
      fieldManager: manager,
    });
    const shims = await scene.sees(CERTIFICATE, EDGE_SECRET, {
      status: { revision: 1, conditions: [{ status: 'True' }] },
    });
    expect(shims.metadata.ownerReferences).toMatchObject([{ kind: 'Ingress' }]);
    const before = pemOf(await scene.find(SECRET, EDGE_SECRET));

    await scene.patch(PLATFORM, scene.name, { metadata: { annotations: { [PAUSED]: null } } });
    await scene.shows({ EdgeReady: 'True Reconciled', EdgeCertificateManaged: undefined });
    await operator.idle();
    const [ours, ...more] = await scene.list(CERTIFICATE);
    expect(more).toEqual([]);
    expect(ours.metadata).toMatchObject({ uid: shims.metadata.uid, ownerReferences: [{ kind: 'Platform' }] });
    // Ready for this generation, at the first revision, shows that cert-manager has looked and found nothing to do.
    const ready = { type: 'Ready', status: 'True', observedGeneration: ours.metadata.generation };
    expect(ours.status).toMatchObject({ revision: 1, conditions: [ready] });
    expect(pemOf(await scene.find(SECRET, EDGE_SECRET))).toEqual(before);
    expect((await scene.find(INGRESS, metadata.name)).metadata.annotations).not.toHaveProperty([
      'cert-manager.io/issuer',
    ]);

    await scene.change({ edge: { annotations: null } });
    await patiently(async () =>
      expect((await scene.find(CERTIFICATE, EDGE_SECRET)).spec).not.toHaveProperty('subject'),
    );
  }, 300_000);

  test("a Secret of the user's is served and never filled, although the source says internal", async () => {
    const scene = await prepare({ edge: { tls: { source: null, secretRef: 'corp-wildcard' } } });
    const wildcard = issueCertificate({ commonName: 'wildcard', dnsNames: ['*.example.com'] }, COMPANY);
    const { metadata } = await scene.secret('corp-wildcard', secretOf(wildcard));
    await scene.create();
    await scene.shows({ EdgeReady: 'True Reconciled', EdgeCertificateManaged: 'False SecretNotOurs' });
    const call = await serve(scene);
    await patiently(async () => expect((await call()).status).toBe(200));
    expect((await scene.list(CERTIFICATE)).map(({ spec }) => spec.secretName)).toEqual(['ca-keypair']);
    expect((await scene.find(SECRET, 'corp-wildcard')).metadata.resourceVersion).toBe(metadata.resourceVersion);
  }, 300_000);

  test('the operator was refused nothing, and has nothing more to write', async () => {
    await operator.idle();
    expect(operator.requests().filter(({ code }) => code === 403)).toEqual([]);
    await patiently(async () => {
      const writes = operator.writes().length;
      await operator.restart();
      await operator.idle();
      expect(operator.writes().slice(writes)).toEqual([]);
    });
  }, 300_000);
});
