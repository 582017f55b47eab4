import type { KubeClient } from '../../kube/client';

/** One run of `install` or `uninstall`. */
export interface Session {
  readonly client: KubeClient;
  /** The limit of each single wait. */
  readonly timeoutMs: number;
  /** Continues even if another tool manages the operator, or a later version is installed. */
  readonly force?: boolean;
  readonly progress: (line: string) => void;
}

/** An install's name, and the namespace that holds its records. */
export interface Place {
  readonly name: string;
  readonly namespace: string;
}
