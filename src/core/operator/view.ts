import type { KubeObject, ResourceType } from '../objects';

/** Secrets and ConfigMaps are cached without their content, which `read` fetches. */
export type Cached<T extends KubeObject> = T['kind'] extends 'Secret' | 'ConfigMap' ? KubeObject : T;

/**
 * A read-only view of one resource and the declared kinds in its namespace. A controller's pass is a view and `keelson
 * diff` builds one, so a function of a view gives the same result in both.
 */
export interface View<Resource = KubeObject> {
  readonly object: Resource;
  get<T extends KubeObject>(type: ResourceType<T>, name: string): Cached<T> | undefined;
  list<T extends KubeObject>(type: ResourceType<T>): Cached<T>[];
  read<T extends KubeObject>(type: ResourceType<T>, name: string): Promise<T | undefined>;
  isServed(type: ResourceType): boolean;
}
