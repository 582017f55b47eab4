import { messageOf } from '../../../../core/errors';
import type { FieldProblem } from '../../../../definition/kind';
import { type Cron, parseCron } from '../../../shared/cron';
import type { PlatformReason } from '../conditions';
import { isManaged } from '../features';
import type { PlatformSpec } from '../schema';

/** `database.managed.backup`, read. A field that cannot be read is absent here, and has a problem. */
export interface BackupPolicy {
  readonly cron?: Cron;
  readonly retentionMs?: number;
  readonly beforeUpgrade: boolean;
  readonly problems: readonly (FieldProblem & { readonly reason: PlatformReason })[];
}

/** The condition that is True while an upgrade waits for its backup. */
export const UPGRADE_WAITING = 'UpgradeWaiting';

const BLOCK = ['spec', 'database', 'managed', 'backup'];
const DAY_MS = 86_400_000;
/** CloudNativePG's own units, in which `m` is a month. The longest month counts, so that nothing goes early. */
const RETENTION_DAYS: Record<string, number> = { d: 1, w: 7, m: 31 };

/** None unless the database is managed and asks for backups. */
export function backupPolicyOf(spec: PlatformSpec): BackupPolicy | undefined {
  const backup = isManaged(spec, 'database') ? spec.database.managed?.backup : undefined;
  if (!backup) return undefined;
  const { problems: scheduleProblems, cron } = readSchedule(backup.schedule);
  const { problems: retentionProblems, retentionMs } = readRetention(backup.retention);
  return {
    cron,
    retentionMs,
    beforeUpgrade: backup.beforeUpgrade ?? true,
    problems: [...scheduleProblems, ...retentionProblems],
  };
}

function readSchedule(text = ''): Pick<BackupPolicy, 'cron' | 'problems'> {
  try {
    return { cron: parseCron(text), problems: [] };
  } catch (error) {
    const message = text ? messageOf(error) : 'is required, such as "30 2 * * *"';
    return { problems: [{ reason: 'InvalidBackupSchedule', path: [...BLOCK, 'schedule'], message }] };
  }
}

function readRetention(text: string | undefined): Pick<BackupPolicy, 'retentionMs' | 'problems'> {
  if (!text) return { problems: [] };
  const [, count, unit] = /^([1-9]\d*)([dwm])$/.exec(text) ?? [];
  if (unit) return { retentionMs: Number(count) * RETENTION_DAYS[unit]! * DAY_MS, problems: [] };
  const message = 'must be a number of days, weeks or months, such as 30d, 4w or 6m';
  return { problems: [{ reason: 'InvalidBackupRetention', path: [...BLOCK, 'retention'], message }] };
}
