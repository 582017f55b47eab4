import { join } from 'node:path';
import { CONFIG_MAP, EVENT, SECRET } from '../../../src/core/builtin-types';
import { mergePatch } from '../../../src/core/json';
import type { ResourceType } from '../../../src/core/objects';
import { PACKAGE_ROOT } from '../../../src/definition/package';
import type { TestCluster } from '../../../src/testing/cluster';
import { eventually } from '../../../src/testing/eventually';
import { readObjects } from '../../../src/yaml/files';

const patiently = <T>(check: () => Promise<T>) => eventually(check, { intervalMs: 250, timeoutMs: 90_000 });

/** One of the examples in a namespace of its own, which enforces the `restricted` Pod Security level. */
export class IlmScene {
  private constructor(
    private readonly cluster: TestCluster,
    readonly namespace: string,
    readonly type: ResourceType,
    /** The resource as `create` applies it. */
    readonly resource: any,
  ) {}

  /** `spec` is a merge patch on the example's. Nothing is applied until `create`. */
  static async prepare(cluster: TestCluster, type: ResourceType, example: string, spec = {}): Promise<IlmScene> {
    const namespace = await cluster.namespace('ilm', { 'pod-security.kubernetes.io/enforce': 'restricted' });
    const { object } = readObjects(join(PACKAGE_ROOT, 'examples', `${example}.yaml`))[0]!;
    return new IlmScene(cluster, namespace, type, mergePatch(object, { metadata: { namespace }, spec }));
  }

  get name(): string {
    return this.resource.metadata.name;
  }

  async create(): Promise<any> {
    return (await this.cluster.apply([this.resource]))[0];
  }

  change(spec: object): Promise<any> {
    return this.patch(this.type, this.name, { spec });
  }

  find(type = this.type, name = this.name): Promise<any> {
    return this.cluster.client.find(type, { namespace: this.namespace, name });
  }

  list(type: ResourceType): Promise<any[]> {
    return this.cluster.client.list(type, { namespace: this.namespace });
  }

  patch(type: ResourceType, name: string, patch: object): Promise<any> {
    return this.cluster.client.patch(type, { namespace: this.namespace, name }, patch);
  }

  delete(type = this.type, name = this.name): Promise<boolean> {
    return this.cluster.client.delete(type, { namespace: this.namespace, name });
  }

  put({ apiVersion, kind }: ResourceType, name: string, body: object = {}): Promise<any> {
    const object = { apiVersion, kind, metadata: { name, namespace: this.namespace }, ...body };
    return this.cluster.apply([object]).then(([stored]) => stored);
  }

  secret(name: string, stringData: Record<string, string>): Promise<any> {
    return this.put(SECRET, name, { stringData });
  }

  configMap(name: string, data: Record<string, string>): Promise<any> {
    return this.put(CONFIG_MAP, name, { data });
  }

  /** Waits until the object exists and matches. */
  sees(type: ResourceType, name: string, expected: object = {}): Promise<any> {
    return patiently(async () => {
      const live = await this.find(type, name);
      expect(live).toMatchObject(expected);
      return live;
    });
  }

  gone(type = this.type, name = this.name): Promise<unknown> {
    return patiently(async () => expect(await this.find(type, name)).toBeUndefined());
  }

  /** Waits for the phase and for conditions of the current generation, given as `{ Available: 'False Reason' }`. */
  shows(expected: Record<string, string | undefined>, name = this.name): Promise<any> {
    return patiently(async () => {
      const live = await this.find(this.type, name);
      const { phase, conditions = [] } = live.status ?? {};
      const current = conditions.filter(({ observedGeneration }) => observedGeneration === live.metadata.generation);
      const shown = Object.fromEntries(current.map(({ type, status, reason }) => [type, `${status} ${reason}`]));
      const absent = Object.fromEntries(Object.keys(expected).map((key) => [key, undefined]));
      expect({ ...absent, ...shown, phase, status: live.status }).toMatchObject(expected);
      return live;
    });
  }

  /** Waits for an Event about the resource, given as `Warning Reason`. */
  hears(event: string): Promise<unknown> {
    return patiently(async () => {
      const events = (await this.list(EVENT)).filter(({ involvedObject }) => involvedObject.kind === this.type.kind);
      expect(events.map(({ type, reason }) => `${type} ${reason}`)).toContain(event);
    });
  }
}

export function conditionOf(resource: any, type: string): any {
  return resource.status.conditions.find((condition) => condition.type === type);
}
