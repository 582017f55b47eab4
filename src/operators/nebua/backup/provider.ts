import type { BackupRun } from '../../shared/backups';
import type { Cron } from '../../shared/cron';
import type { VOLUME_SNAPSHOT } from '../../../core/foreign-types';
import type { KubeObject, ObjectOf, ResourceType } from '../../../core/objects';
import type { Reader } from '../../../runtime/pass/pass';

export interface PlanRun extends BackupRun {
  /** Why it could not restore the plan's present target even if it succeeded, as words that follow its name. */
  readonly unusable?: string;
  /** When the provider deletes it, whether or not a later one has succeeded. */
  readonly expiresAt?: number;
}

export const BEING_DELETED = 'is being deleted';

/** Adapts one plan to the system that takes its backups. */
export interface Provider {
  readonly name: string;
  /** The kinds that the cluster must serve. */
  readonly types: readonly ResourceType[];
  readonly namespace: string;
  /** What the plan names and the cluster lacks, if anything. */
  missingSource?(cluster: Reader): string | undefined;
  /** The objects that make the provider keep the schedule. None of them owns a backup. */
  render(cron: Cron): KubeObject[];
  /** For a provider with no scheduler of its own: the objects that make up the backup due at that time. */
  renderRun?(cluster: Reader, due: number): ObjectOf<typeof VOLUME_SNAPSHOT>[];
  runs(cluster: Reader): PlanRun[];
  /** Why the place where backups are stored does not work, if the provider says so. */
  storageProblem?(cluster: Reader): string | undefined;
}
