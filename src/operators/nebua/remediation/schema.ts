import { z } from 'zod';
import type { CustomResource } from '../../../core/objects';
import { commonStatus } from '../../../definition/core-schemas';
import { dateTime, stringMap, withRules } from '../../../definition/schema';
import type { Reports } from '../../../core/conditions';
import { namespaceName, objectName } from '../shared/schema';
import type { RemediationConditions } from '../conditions';

export const remediationSpec = withRules(
  z.object({
    action: z
      .enum(['restartDeployment', 'cordonNode', 'uncordonNode', 'annotateNamespace'])
      .describe('What to do to the target, once.'),
    target: z
      .object({
        name: objectName().describe('The name of the Deployment, node or namespace.'),
        namespace: namespaceName().optional().describe("The Deployment's namespace. The other actions need none."),
      })
      .describe('What the action is done to.'),
    annotations: stringMap().optional().describe('What annotateNamespace sets.'),
    reason: z.string().max(512).optional().describe('Why it is asked for. The Event repeats it.'),
  }),
  {
    rule: "self.action != 'restartDeployment' || has(self.target.__namespace__)",
    message: 'restartDeployment needs target.namespace',
  },
  {
    rule: "self.action == 'annotateNamespace' || !has(self.annotations)",
    message: 'annotations belong to the action annotateNamespace; remove them',
  },
  { rule: 'self == oldSelf', message: 'a remediation takes effect once and cannot be changed; create another' },
);

export const remediationStatus = z.object({
  ...commonStatus,
  phase: z.enum(['Running', 'Succeeded', 'Failed']).optional().describe('Succeeded and Failed are final.'),
  message: z.string().optional().describe('What was done, or why it could not be.'),
  startedAt: dateTime().optional().describe('When the operator took it up.'),
  completedAt: dateTime().optional().describe('When it succeeded or failed.'),
});

export type NebuaRemediation = CustomResource<z.output<typeof remediationSpec>, z.output<typeof remediationStatus>> &
  Reports<RemediationConditions>;
