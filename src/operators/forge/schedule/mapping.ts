import type { FieldProblem } from '../../../definition/kind';
import { SCHEDULE } from '../declarations';
import { lookUp, organizationId } from '../sync/lookup';
import type { Mapping } from '../sync/mapping';
import { checkVariables, extraData } from '../sync/variables';
import type { Schedule } from './schema';
import { storedRule } from './rrule';

export function checkSchedule(spec: Schedule['spec']): FieldProblem[] {
  return checkVariables(spec.extraData, ['spec', 'extraData']);
}

export const scheduleMapping: Mapping<Schedule> = {
  type: SCHEDULE,
  collection: 'schedules',
  check: checkSchedule,
  references: (spec) => ({ organizations: [spec.organization], job_templates: [spec.jobTemplate] }),
  async desire({ api, resource: { spec }, current, edited }) {
    const template = await lookUp(api, 'job_templates', spec.jobTemplate, {
      organization: spec.organization ? await organizationId(api, spec.organization) : undefined,
      linked: [current?.unified_job_template],
    });
    return {
      scope: { unified_job_template: template.id },
      fields: {
        unified_job_template: template.id,
        rrule: storedRule(spec.rrule),
        enabled: spec.enabled,
        extra_data: extraData(spec.extraData, edited),
      },
      status: (schedule) => ({
        jobTemplateId: template.id,
        nextRun: (schedule.next_run as string | null) ?? undefined,
      }),
    };
  },
};
