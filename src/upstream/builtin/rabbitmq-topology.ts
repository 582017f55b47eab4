import { RABBITMQ_VHOST } from '../../core/foreign-types';
import { defineUpstream, githubReleaseFile } from '../definition';
import { certManager } from './cert-manager';
import { rabbitMq } from './rabbitmq';

const MANIFEST = 'messaging-topology-operator-with-certmanager.yaml';

export const rabbitMqTopology = defineUpstream({
  name: 'rabbitMqTopology',
  id: 'rabbitmq-topology',
  displayName: 'RabbitMQ Messaging Topology Operator',
  version: '1.19.2',
  urls: (version) => [githubReleaseFile('rabbitmq/messaging-topology-operator', version, MANIFEST)],
  namespace: 'rabbitmq-system',
  apiGroups: ['rabbitmq.com'],
  requires: [{ operator: certManager }, { operator: rabbitMq }],
  containers: (version) => [
    {
      deployment: 'messaging-topology-operator',
      name: 'manager',
      image: `ghcr.io/rabbitmq/messaging-topology-operator:${version}`,
    },
  ],
  imagePatterns: { controller: /\bmessaging-topology-operator$/ },
  probe: {
    type: RABBITMQ_VHOST,
    webhookPrefix: 'vvhost',
    spec: { name: 'probe', rabbitmqClusterReference: { name: 'probe' } },
  },
  // The namespace belongs to the cluster operator, whose file gives it other labels.
  changes: { patches: [{ target: { kind: 'Namespace', name: 'rabbitmq-system' }, remove: true }] },
});
