import { RABBITMQ_CLUSTER } from '../../core/foreign-types';
import type { JsonObject } from '../../core/json';
import { defineUpstream, githubReleaseFile } from '../definition';
import { certManager } from './cert-manager';

// The RabbitMQ operator reads an empty security context as "set none".
const unset = (name: string): JsonObject[] => [{ name, securityContext: {} }];
const BROKER_POD = { securityContext: {}, initContainers: unset('setup-container'), containers: unset('rabbitmq') };

export const rabbitMq = defineUpstream({
  name: 'rabbitMq',
  id: 'rabbitmq',
  displayName: 'RabbitMQ Cluster Operator',
  version: '2.21.0',
  urls: (version) => [githubReleaseFile('rabbitmq/cluster-operator', version, 'cluster-operator.yml')],
  namespace: 'rabbitmq-system',
  apiGroups: ['rabbitmq.com/RabbitmqCluster'],
  requires: [{ operator: certManager, since: '2.22' }],
  containers: (version) => [
    {
      deployment: 'rabbitmq-cluster-operator',
      name: 'operator',
      image: `ghcr.io/rabbitmq/cluster-operator:${version}`,
      variables: { DEFAULT_RABBITMQ_IMAGE: 'rabbitmq:4.2.6-management' },
    },
  ],
  hasPinnedDefaults: true,
  imagePatterns: { controller: /\brabbitmq(operator)?[/-]cluster-operator$/ },
  operands: [
    {
      type: RABBITMQ_CLUSTER,
      imageField: 'image',
      openshift: { override: { statefulSet: { spec: { template: { spec: BROKER_POD } } } } },
    },
  ],
  dataKinds: [{ type: RABBITMQ_CLUSTER, storageClassField: 'spec.persistence.storageClassName' }],
});
