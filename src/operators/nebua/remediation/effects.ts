import { DEPLOYMENT, NAMESPACE, NODE } from '../../../core/builtin-types';
import { mergePatch } from '../../../core/json';
import type { KubeObject, ResourceType } from '../../../core/objects';
import { annotationOf, CORDONED } from '../healing/annotations';
import type { NebuaRemediation } from './schema';

/** The uids of the latest remediations that took effect on an object. */
const RECEIPTS = 'platform.nebua.io/remediations';
const RECEIPTS_KEPT = 20;

interface Effect {
  readonly type: ResourceType;
  readonly done: string;
  patch(remediation: NebuaRemediation, now: Date): object;
}

/** In both cases the cordon now counts as manual, and healing never undoes a manual cordon. */
const schedulability = (unschedulable: true | null) => () => ({
  metadata: { annotations: { [CORDONED]: null } },
  spec: { unschedulable },
});

export const EFFECTS: Readonly<Record<NebuaRemediation['spec']['action'], Effect>> = {
  restartDeployment: {
    type: DEPLOYMENT,
    done: 'restarted',
    patch: (_, now) => ({
      spec: { template: { metadata: { annotations: { 'kubectl.kubernetes.io/restartedAt': now.toISOString() } } } },
    }),
  },
  cordonNode: { type: NODE, done: 'cordoned', patch: schedulability(true) },
  uncordonNode: { type: NODE, done: 'uncordoned', patch: schedulability(null) },
  annotateNamespace: {
    type: NAMESPACE,
    done: 'annotated',
    patch: ({ spec }) => ({ metadata: { annotations: spec.annotations } }),
  },
};

/**
 * The patch to apply, or nothing if it was already applied. The patch also records the remediation's uid, so a crash
 * cannot separate the effect from its record.
 */
export function pendingPatch(remediation: NebuaRemediation, target: KubeObject, now: Date): object | undefined {
  const receipts = annotationOf(target, RECEIPTS)?.split(',') ?? [];
  const uid = remediation.metadata.uid!;
  if (receipts.includes(uid)) return undefined;
  const annotations = { [RECEIPTS]: [...receipts, uid].slice(-RECEIPTS_KEPT).join(',') };
  const metadata = { resourceVersion: target.metadata.resourceVersion, annotations };
  return mergePatch(EFFECTS[remediation.spec.action].patch(remediation, now), { metadata }) as object;
}
