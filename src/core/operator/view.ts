import type { KubeObject, ResourceType } from '../objects';

/** Secrets and ConfigMaps are cached without their content, which `read` fetches. */
export type Cached<T extends KubeObject> = T['kind'] extends 'Secret' | 'ConfigMap' ? KubeObject : T;

/**
 * One resource and the declared kinds in its namespace, to read only. A controller's pass is one, and `keelson diff`
 * makes one, so what takes a view decides the same in both.
 */
export interface View<Resource = KubeObject> {
  readonly object: Resource;
  get<T extends KubeObject>(type: ResourceType<T>, name: string): Cached<T> | undefined;
  list<T extends KubeObject>(type: ResourceType<T>): Cached<T>[];
  read<T extends KubeObject>(type: ResourceType<T>, name: string): Promise<T | undefined>;
  isServed(type: ResourceType): boolean;
}
