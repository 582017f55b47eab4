import { DEPLOYMENT, POD, REPLICA_SET } from '../../../core/builtin-types';
import type { KubeObject, ResourceType } from '../../../core/objects';
import type { Pass } from '../../../runtime/pass/pass';
import { annotationOf, CORDONED, DEPLOYMENT_REVISION } from './annotations';
import type { Action } from './finding';

/** Each request has a precondition, so that it fails if the object is not the one that the safety checks saw. */
export function execute(pass: Pass, type: ResourceType, subject: KubeObject, action: Action): Promise<unknown> {
  const { resourceVersion } = subject.metadata;
  const change = (spec: object, annotations?: object) =>
    pass.patch(type, subject, { metadata: { resourceVersion, annotations }, spec });
  switch (action.type) {
    case 'evictPod': {
      const { name, namespace, uid } = action.pod.metadata;
      const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace } };
      return pass.client.post(POD, action.pod, 'eviction', { ...eviction, deleteOptions: { preconditions: { uid } } });
    }
    case 'rollBack':
      return rollBack(pass, subject, action.replicaSet);
    case 'cordonNode':
      return change({ unschedulable: true }, { [CORDONED]: String(action.movablePods ?? true) });
    case 'uncordonNode':
      return change({ unschedulable: null }, { [CORDONED]: null });
    case 'raiseMaxReplicas':
      return change({ maxReplicas: action.to });
    case 'growClaim':
      return change({ resources: { requests: { storage: action.to } } });
  }
}

/** Changes the template alone: the replicas may be an autoscaler's. */
async function rollBack(pass: Pass, deployment: KubeObject, name: string): Promise<void> {
  const { spec } = await pass.client.get(REPLICA_SET, { namespace: deployment.metadata.namespace, name });
  const template = spec!.template!;
  delete template.metadata?.labels?.['pod-template-hash'];
  const revisionPath = `/metadata/annotations/${DEPLOYMENT_REVISION.replace('/', '~1')}`;
  await pass.patch(DEPLOYMENT, deployment, [
    { op: 'test', path: revisionPath, value: annotationOf(deployment, DEPLOYMENT_REVISION) },
    { op: 'replace', path: '/spec/template', value: template },
  ]);
}
