import type { KubeObject } from '../../../core/objects';

export const HEALING_PREFIX = 'healing.nebua.io/';

/** Resource owners set these annotations. */
export const MODE = `${HEALING_PREFIX}mode`;
export const ROLLBACK = `${HEALING_PREFIX}rollback`;
export const MAX_REPLICAS = `${HEALING_PREFIX}max-replicas`;
export const MAX_SIZE = `${HEALING_PREFIX}max-size`;

/** Distinguishes a cordon made by healing from a manual one. It holds the node's movable pods then, or `true`. */
export const CORDONED = `${HEALING_PREFIX}cordoned`;

/** Kubernetes and other tools set these annotations, and healing reads them. */
export const DEPLOYMENT_REVISION = 'deployment.kubernetes.io/revision';
export const DEFAULT_STORAGE_CLASS = 'storageclass.kubernetes.io/is-default-class';
export const SAFE_TO_EVICT = 'cluster-autoscaler.kubernetes.io/safe-to-evict';

export function annotationOf(object: KubeObject | undefined, key: string): string | undefined {
  return object?.metadata.annotations?.[key];
}
