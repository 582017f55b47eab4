import { z } from 'zod';
import { commonStatus } from '../../../definition/core-schemas';
import { int32, int64 } from '../../../definition/schema';
import { image, podDisruptionBudget, podFields } from '../shared/schema';

/** Fields of the two kinds that stand alone, outside a Platform: Connector and Proxy. */

export const standaloneImage = image.extend({
  pullPolicy: z.string().default('IfNotPresent').describe('Always, IfNotPresent or Never.'),
});

export const standaloneFields = {
  replicas: int32().min(0).default(1).describe('The number of pods.'),
  ...podFields,
};

export const lifecycleFields = {
  terminationGracePeriodSeconds: int64().optional().describe('How long a pod may take to stop; 30 when omitted.'),
  podDisruptionBudget: podDisruptionBudget.optional().describe('Limits how many pods a node drain may evict.'),
};

export const standaloneStatus = {
  ...commonStatus,
  phase: z.string().optional().describe('Deploying, Updating, Running, ScaledDown or Failed.'),
  readyReplicas: int32().optional().describe('The number of pods that are ready.'),
  configChecksum: z.string().optional().describe('Changes whenever a referenced Secret or ConfigMap does.'),
};

export type StandaloneStatus = z.output<z.ZodObject<typeof standaloneStatus>>;
