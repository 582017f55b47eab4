import type { ResourceType } from '../../src/core/objects';

/** CRDs of our own for foreign kinds. They take any field, and have the defaults and shapes that our code meets. */

const block = (properties: object = {}, more: object = {}) => ({
  type: 'object',
  'x-kubernetes-preserve-unknown-fields': true,
  properties,
  ...more,
});

const byDefault = (value: string | number | boolean) => ({
  type: typeof value === 'number' ? 'integer' : typeof value,
  default: value,
});

const listOf = (properties: object) => ({ type: 'array', items: block(properties) });

const AMOUNT = { 'x-kubernetes-int-or-string': true };
const AMOUNTS = { type: 'object', additionalProperties: AMOUNT };
const RESOURCES = { limits: AMOUNTS, requests: AMOUNTS };
const IN_VHOST = { vhost: byDefault('/') };
const GATEWAY_GROUP = 'gateway.networking.k8s.io';

/** The fields of each spec that have a schema, by the name of the CRD. */
const SPECS: Record<string, object> = {
  'clusters.postgresql.cnpg.io': {
    instances: byDefault(1),
    enablePDB: byDefault(true),
    resources: block(RESOURCES),
    storage: block({ resizeInUseVolumes: byDefault(true) }),
  },
  'poolers.postgresql.cnpg.io': { instances: byDefault(1), type: byDefault('rw') },
  'databases.postgresql.cnpg.io': {
    ensure: byDefault('present'),
    databaseReclaimPolicy: byDefault('retain'),
    schemas: listOf({ ensure: byDefault('present') }),
  },
  'backups.postgresql.cnpg.io': { method: byDefault('barmanObjectStore') },
  'scheduledbackups.postgresql.cnpg.io': {
    method: byDefault('barmanObjectStore'),
    backupOwnerReference: byDefault('none'),
  },
  'rabbitmqclusters.rabbitmq.com': {
    replicas: byDefault(1),
    delayStartSeconds: byDefault(30),
    override: block({ statefulSet: block() }),
    persistence: block({ storage: { ...AMOUNT, default: '10Gi' } }, { default: { storage: '10Gi' } }),
    resources: block(RESOURCES, {
      default: { limits: { cpu: '2000m', memory: '2Gi' }, requests: { cpu: '1000m', memory: '2Gi' } },
    }),
  },
  'vhosts.rabbitmq.com': { deletionPolicy: byDefault('delete') },
  'permissions.rabbitmq.com': { permissions: block() },
  'exchanges.rabbitmq.com': { ...IN_VHOST, type: byDefault('direct') },
  'queues.rabbitmq.com': { ...IN_VHOST, deletionPolicy: byDefault('delete') },
  'bindings.rabbitmq.com': IN_VHOST,
  [`httproutes.${GATEWAY_GROUP}`]: {
    parentRefs: listOf({ group: byDefault(GATEWAY_GROUP), kind: byDefault('Gateway') }),
  },
};

export function smallCrds(...types: ResourceType[]): any[] {
  return types.map(({ group, version, kind, plural, namespaced }) => {
    const name = `${plural}.${group}`;
    const openAPIV3Schema = block({ spec: block(SPECS[name]), status: block() });
    // Velero writes its status with the rest of the object.
    const subresources = group === 'velero.io' ? {} : { status: {} };
    // The API server asks this of every CRD in a group under k8s.io.
    const annotations = group.endsWith('.k8s.io') ? { 'api-approved.kubernetes.io': 'unapproved, for tests' } : {};
    return {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name, annotations },
      spec: {
        group,
        names: { kind, plural },
        scope: namespaced ? 'Namespaced' : 'Cluster',
        versions: [{ name: version, served: true, storage: true, subresources, schema: { openAPIV3Schema } }],
      },
    };
  });
}
