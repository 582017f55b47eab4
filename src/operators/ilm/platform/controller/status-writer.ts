import { after, done, type Outcome } from '../../../../runtime/pass/outcome';
import type { Pass } from '../../../../runtime/pass/pass';
import type { Platform } from '../schema';
import { type Report, soonest } from '../status/report';

export type PlatformPass = Pass<Platform>;

export function writeReport(pass: PlatformPass, { type, condition, warning, fields }: Report): void {
  if (fields) pass.setStatus(fields);
  if (condition)
    pass.setCondition({ type, status: condition.status, reason: condition.reason, message: condition.message });
  else pass.removeCondition(type);
  if (warning) pass.event('Warning', warning.reason, warning.message);
}

/** Takes each report as it comes, so that a later failure keeps it. Nothing can be read back from it. */
export class StatusWriter {
  private requeueMs: number | undefined;

  constructor(private readonly pass: PlatformPass) {}

  record(...reports: readonly Report[]): void {
    for (const report of reports) {
      writeReport(this.pass, report);
      this.requeueIn(report.requeueMs);
    }
  }

  /** The shortest delay wins. */
  requeueIn(ms: number | undefined): void {
    this.requeueMs = soonest(this.requeueMs, ms);
  }

  get outcome(): Outcome {
    return this.requeueMs === undefined ? done : after(this.requeueMs);
  }
}
