import { EVENT } from '../../../src/core/builtin-types';
import type { ResourceType } from '../../../src/core/objects';
import { toCrd } from '../../../src/definition/crd';
import { ilm } from '../../../src/operators/ilm/definition';
import { PLATFORM, platformDeclaration } from '../../../src/operators/ilm/platform/declaration';
import { ControlPlane } from '../../../src/testing/control-plane';
import { eventually } from '../../../src/testing/eventually';
import { playKubelet, type StandIn } from '../../../src/testing/kubelet';
import { type RunningOperator, runOperator } from '../../../src/testing/run-operator';
import { conditionOf, IlmScene } from './scene';
import { upstreamCrds } from '../upstream-crds';
import { type Failure, playTopologyWebhook, playUpstream, type Upstream } from '../upstream-operators';
import { KeycloakDouble, redirectServices } from '../upstream-operators/keycloak-double';

export const RIG_NEEDS = ['etcd', 'kube-apiserver', 'kube-controller-manager'] as const;

export const RUNNING = {
  phase: 'Running',
  Available: 'True AllComponentsReady',
  Progressing: 'False AllComponentsReady',
};
export const ALL_READY = {
  ...RUNNING,
  DatabaseReady: 'True Reconciled',
  MessagingReady: 'True Reconciled',
  KeycloakReady: 'True Reconciled',
  OIDCConfigured: 'True Configured',
  EdgeReady: 'True Reconciled',
  AdminCertReady: 'True Reconciled',
  RegisteredInCore: 'True HookPassed',
};

/** The ILM operator under its own RBAC, with stand-ins for the kubelet, the upstream operators and Keycloak. */
export class PlatformRig {
  plane!: ControlPlane;
  operator!: RunningOperator;
  keycloak!: KeycloakDouble;
  private upstream!: Upstream;
  private standIns: StandIn[] = [];
  private readonly withheld = new Set<string>();

  /** `crdsOf` gives the CRDs of upstream kinds. */
  constructor(private readonly crdsOf: (...types: ResourceType[]) => any[] = upstreamCrds) {}

  /** `kinds` are the upstream kinds that the cluster has from the start; `services` are for `redirectServices`. */
  async start(kinds: ResourceType[] = [], services: Record<string, number> = {}): Promise<void> {
    const crds = [...ilm.kinds.map((kind) => toCrd(kind)), ...this.crdsOf(...kinds)];
    this.plane = await ControlPlane.start({
      crds,
      controllers: 'deployment,replicaset,statefulset,serviceaccount,garbagecollector,namespace',
    });
    this.keycloak = await KeycloakDouble.start();
    const allows = ({ metadata }, ...names) =>
      !names.some((name) => this.withheld.has(`${metadata.namespace}/${name}`));
    this.upstream = playUpstream(this.plane.client, { serves: (name, object) => allows(object, name) });
    this.standIns = [
      playKubelet(this.plane.client, {
        starts: (pod) =>
          allows(pod, 'kubelet', pod.metadata.labels?.['app.kubernetes.io/name']) &&
          !pod.spec!.containers.some(({ image }) => image?.endsWith(':no-such-tag')),
      }),
      this.upstream,
      await playTopologyWebhook(this.plane.client),
    ];
    const env = redirectServices({ ...this.keycloak.service, ...services });
    this.operator = await runOperator(this.plane, ilm, { crds: false, env });
  }

  async stop(): Promise<void> {
    await Promise.all([...this.standIns.map((standIn) => standIn.stop()), this.operator?.kill()]);
    this.keycloak?.stop();
    await this.plane?.stop();
  }

  install(...kinds: ResourceType[]): Promise<unknown> {
    return this.plane.apply(this.crdsOf(...kinds));
  }

  /** Until it is released, this stand-in does nothing for the scene: `kubelet`, an upstream operator, or one workload's pods. */
  withhold(scene: IlmScene, name: string): void {
    this.withheld.add(`${scene.namespace}/${name}`);
  }

  release(scene: IlmScene, name: string): void {
    this.withheld.delete(`${scene.namespace}/${name}`);
  }

  /** Makes a child of the scene fail, the one of that name or all of its kind, until the result is called. */
  fail(scene: IlmScene, failure: Failure, name?: string): () => void {
    return this.upstream.fail(failure, scene.namespace, name);
  }

  quickstart(spec = {}): Promise<IlmScene> {
    return IlmScene.prepare(this.plane, PLATFORM, 'platform-quickstart', spec);
  }

  /** A Platform with nothing managed, and its two logins. */
  async external(spec = {}) {
    const messaging = { tls: null, ...(spec as any).messaging };
    const plain = { database: { tls: null }, common: null, edge: null, registerAdmin: null };
    const scene = await IlmScene.prepare(this.plane, PLATFORM, 'platform-external', { ...plain, ...spec, messaging });
    if (!(spec as any).database?.encryptionKey) delete scene.resource.spec.database.encryptionKey;
    await scene.secret('database-login', { username: 'app', password: 'first-password' });
    await scene.secret('broker-login', { username: 'app', password: 'first-password' });
    return scene;
  }

  async childrenOf(scene: IlmScene): Promise<any[]> {
    const lists = await Promise.all(platformDeclaration.owns.map(({ type }) => scene.list(type).catch(() => [])));
    return lists.flat().filter(({ metadata }) => metadata.labels?.['app.kubernetes.io/managed-by'] === 'ilm-operator');
  }

  /** Once no Platform is progressing: nothing has leaked, no request was forbidden, and a restart writes nothing. */
  async expectDiscreetAndSilent(): Promise<void> {
    const { operator, plane } = this;
    const platforms = await eventually(async () => {
      await operator.idle();
      const all = await plane.client.list(PLATFORM);
      expect(all.map((each) => conditionOf(each, 'Progressing').status)).not.toContain('True');
      return all;
    });
    const events = (await plane.client.list(EVENT)).filter(({ involvedObject }) => involvedObject.kind === 'Platform');
    const said = JSON.stringify([
      platforms.map(({ status }) => status),
      events.map(({ message }) => message),
      operator.log,
    ]);
    expect(said).not.toMatch(
      /first-password|ond-password|password-of|password-value|client-secret-of|\.example\.com|:8080/,
    );
    expect(operator.requests().filter(({ code }) => code === 403)).toEqual([]);

    const writes = operator.writes().length;
    await operator.restart();
    await operator.idle();
    expect(operator.writes().slice(writes)).toEqual([]);
  }
}
