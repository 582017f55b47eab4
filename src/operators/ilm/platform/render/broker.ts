import type { ResourceRequirements } from 'kubernetes-types/core/v1';
import { sha256Of } from '../../../../core/digest';
import * as types from '../../../../core/foreign-types';
import type { KubeObject } from '../../../../core/objects';
import { brokerOf } from '../connections';
import { isManaged, managementPrefix } from '../features';
import { brokerUserName, nameOf } from '../names';
import type { Platform } from '../schema';
import type { PlatformVersion } from '../versions';
import { brokerServesTls, brokerTlsSecret, topologyConnection } from './broker-certificate';
import { type Context, type Facts, objectOf, resourcesOf } from './context';
import { withOverrides } from './overrides';
import { brokerResources } from './components/resources';

export interface RenderedTopology {
  readonly vhost: KubeObject[];
  /** Users, Permissions, Exchanges, Queues and Bindings, in that order. They need the vhost. */
  readonly topology: KubeObject[];
}

/**
 * The defaults of the RabbitmqCluster CRD. If the CRD filled them in, no field manager would own them and they would
 * remain beside later values, such as a limit of 2Gi under a request of 4Gi.
 */
const DEFAULT_RESOURCES: ResourceRequirements = {
  limits: { cpu: '2000m', memory: '2Gi' },
  requests: { cpu: '1000m', memory: '2Gi' },
};

export function renderBroker(context: Context): KubeObject[] {
  const { platform, spec } = context;
  if (!isManaged(spec, 'messaging') || !spec.messaging.managed) return [];
  const { replicas, storage, resources, version } = spec.messaging.managed;
  const prefix = managementPrefix(spec);
  const tls = brokerServesTls(spec) ? { secretName: brokerTlsSecret(platform) } : undefined;
  const cluster = objectOf(
    platform,
    types.RABBITMQ_CLUSTER,
    {
      name: nameOf(platform, 'broker'),
      role: 'messaging',
      annotations: tls ? topologyConnection(platform) : undefined,
    },
    {
      replicas,
      tls,
      image: version ? `rabbitmq:${version}-management` : undefined,
      persistence: { storage: storage.size, storageClassName: storage.storageClass || undefined },
      resources: resourcesOf(resources),
      rabbitmq: prefix ? { additionalConfig: `management.path_prefix = ${prefix}\n` } : undefined,
    },
  );
  const patched = withOverrides(cluster, spec, 'messaging');
  patched.spec!.resources = brokerResources(context, neverDefaulted(patched.spec!.resources));
  return [patched];
}

/** An apply that empties the whole block would bring the CRD's default back. */
function neverDefaulted(resources: ResourceRequirements = DEFAULT_RESOURCES): ResourceRequirements {
  return resources.limits || resources.requests ? resources : { ...resources, limits: {}, requests: {} };
}

/**
 * The name prefix of a vhost's objects. The topology operator's webhook forbids moving an object to another vhost, so
 * an existing vhost keeps its names and a new one gets unused names.
 */
function topologyPrefix(usual: string, vhost: string, live: Facts['vhosts'] = []): string {
  const prefixOf = ({ metadata }: KubeObject): string => metadata.name.replace(/-vhost$/, '');
  const own = live.filter(({ spec }) => spec.name === vhost).map(prefixOf);
  if (own.length > 0) return own.includes(usual) ? usual : own.sort()[0]!;
  return live.map(prefixOf).includes(usual) ? `${usual}-${sha256Of(vhost).slice(0, 8)}` : usual;
}

/** What a managed broker holds for one platform version. Two vhosts never share an object's name, Users aside. */
export function renderTopology(platform: Platform, version: PlatformVersion, live?: Facts['vhosts']): RenderedTopology {
  if (!isManaged(platform.spec, 'messaging')) return { vhost: [], topology: [] };
  const { directExchange, topicExchange, users, queues } = version.topology;
  const { vhost, host: cluster } = brokerOf(platform, version);
  const usual = vhost === '/' && !platform.spec.messaging.virtualHost ? `${cluster}-default` : cluster;
  const prefix = topologyPrefix(usual, vhost, live);
  const role = 'messaging-topology';
  const named = (...parts: string[]) => ({ name: `${prefix}-${parts.join('-').replace(/[^a-z0-9-]/g, '-')}`, role });
  const inBroker = { rabbitmqClusterReference: { name: cluster } };
  const inVhost = { ...inBroker, vhost };

  const accounts = users.map(({ role: user, tags }) =>
    objectOf(
      platform,
      types.RABBITMQ_USER,
      { name: brokerUserName(platform, user), role },
      { ...inBroker, tags: tags && [...tags] },
    ),
  );
  const permissions = users.map(({ role: user, permissions }) => {
    const userReference = { name: brokerUserName(platform, user) };
    return objectOf(platform, types.RABBITMQ_PERMISSION, named(user, 'permission'), {
      ...inVhost,
      userReference,
      permissions,
    });
  });
  const exchanges = Object.entries({ direct: directExchange, topic: topicExchange }).flatMap(([type, name]) =>
    name
      ? objectOf(platform, types.RABBITMQ_EXCHANGE, named('exchange', name), { ...inVhost, name, type, durable: true })
      : [],
  );
  const declared = queues.map(({ routingKey, ...queue }) =>
    objectOf(platform, types.RABBITMQ_QUEUE, named('queue', queue.name), { ...inVhost, ...queue, durable: true }),
  );
  const bindings = queues.flatMap(({ name: destination, routingKey }) => {
    const binding = { ...inVhost, source: directExchange, destination, destinationType: 'queue' as const, routingKey };
    return routingKey
      ? objectOf(platform, types.RABBITMQ_BINDING, named('binding', directExchange, destination), binding)
      : [];
  });
  return {
    vhost: [objectOf(platform, types.RABBITMQ_VHOST, named('vhost'), { ...inBroker, name: vhost })],
    topology: [...accounts, ...permissions, ...exchanges, ...declared, ...bindings],
  };
}
