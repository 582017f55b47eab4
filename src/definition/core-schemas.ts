import { z } from 'zod';
import { dateTime, int32, int64, keyedBy, quantity } from './schema';

/** Schemas of the Kubernetes types that custom resources commonly embed. */

const amounts = z.record(z.string(), quantity());

export const resourceRequirements = z.object({
  requests: amounts.optional().describe('What the scheduler reserves, by resource name, such as cpu: 100m.'),
  limits: amounts.optional().describe('The most that may be used, by resource name, such as memory: 1Gi.'),
  claims: keyedBy(
    z.array(
      z.object({
        name: z.string().describe("An entry of the pod's resourceClaims."),
        request: z.string().optional().describe('One request of that claim; all of them when omitted.'),
      }),
    ),
    'name',
  )
    .optional()
    .describe('Dynamically allocated resources to use.'),
});

export const toleration = z.object({
  key: z.string().optional().describe('The taint to tolerate. Empty, with operator Exists, tolerates every taint.'),
  operator: z.string().optional().describe('Equal (the default) compares the value; Exists accepts any value.'),
  value: z.string().optional().describe('The value that the taint must have.'),
  effect: z.string().optional().describe('NoSchedule, PreferNoSchedule or NoExecute. Empty covers all three.'),
  tolerationSeconds: int64().optional().describe('How long a pod may stay after a NoExecute taint appears.'),
});

export const volumeMount = z.object({
  name: z.string().describe('The volume to mount.'),
  mountPath: z.string().describe('Where it appears in the container.'),
  readOnly: z.boolean().optional().describe('Forbids writing through this mount.'),
  recursiveReadOnly: z
    .string()
    .optional()
    .describe('Disabled, IfPossible or Enabled: whether readOnly covers submounts.'),
  subPath: z.string().optional().describe('Mounts only this path of the volume.'),
  subPathExpr: z.string().optional().describe("Like subPath, with $(NAME) replaced from the container's variables."),
  mountPropagation: z.string().optional().describe('None, HostToContainer or Bidirectional.'),
});

export const containerPort = z.object({
  containerPort: int32().describe('The port that the container listens on.'),
  name: z.string().optional().describe('A name by which Services and probes can refer to it.'),
  protocol: z.string().default('TCP').describe('TCP, UDP or SCTP.'),
  hostPort: int32().optional().describe('A port of the node, which the restricted Pod Security level forbids.'),
  hostIP: z.string().optional().describe('The address of the node that hostPort binds.'),
});

export const labelSelector = z.object({
  matchLabels: z.record(z.string(), z.string()).optional().describe('Labels that must all have these values.'),
  matchExpressions: z
    .array(
      z.object({
        key: z.string().describe('The label to look at.'),
        operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']).describe('How the label is compared.'),
        values: z.array(z.string()).optional().describe('The values for In and NotIn.'),
      }),
    )
    .optional()
    .describe('Further tests that must all pass.'),
});

const condition = z.object({
  type: z.string().max(316).describe('The aspect that is reported.'),
  status: z.enum(['True', 'False', 'Unknown']).describe('Whether it holds.'),
  reason: z.string().min(1).max(1024).describe('Why, as one word that programs can rely on.'),
  message: z.string().max(32768).describe('Why, and what to do next, for people.'),
  lastTransitionTime: dateTime().describe('When the status last changed.'),
  observedGeneration: int64().min(0).optional().describe('The generation of the resource that this was found for.'),
});

/** The two status fields that every kind has. Spread them into its status object. */
export const commonStatus = {
  observedGeneration: int64().optional().describe('The generation of the spec that the operator last acted on.'),
  conditions: keyedBy(z.array(condition), 'type').optional().describe('What the operator found, one entry per aspect.'),
};
