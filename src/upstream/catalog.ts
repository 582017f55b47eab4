import { type AnyObject, resourceType, type ResourceType } from '../core/objects';
import { KEYCLOAK_CHANGES } from './keycloak';
import type { Changes, UpstreamPatch } from './patch';

/** In the order of installation. */
export const UPSTREAM_NAMES = ['certManager', 'cloudNativePg', 'rabbitMq', 'rabbitMqTopology', 'keycloak'] as const;

export type UpstreamName = (typeof UPSTREAM_NAMES)[number];

/** An object whose dry-run create has to pass through an operator's admission webhook. */
export interface WebhookProbe {
  readonly type: ResourceType;
  readonly object: AnyObject;
  /** How the name of that webhook starts. Charts and OLM rename its configuration, but not the webhook. */
  readonly webhookPrefix: string;
}

export interface CatalogEntry {
  /** Names its unit and folder, so it never changes. */
  readonly id: string;
  readonly displayName: string;
  /** The default pin, with no leading "v". */
  readonly version: string;
  readonly urls: (version: string) => string[];
  readonly namespace: string;
  readonly deployments: readonly string[];
  readonly probe?: WebhookProbe;
  /** Operators that must work first; `since` is the first version of this one that needs it. */
  readonly requires?: readonly { readonly name: UpstreamName; readonly since?: string }[];
  readonly changes?: Changes;
  /** What lets API servers older than `below` store the manifests. */
  readonly oldKubernetes?: { readonly below: string; readonly patches: UpstreamPatch[]; readonly warning: string };
  /** The first version for which `urls` and `changes` are known to fall short. */
  readonly changedLayout?: { readonly since: string; readonly warning: string };
}

function probe(type: ResourceType, namespace: string, webhookPrefix: string, spec: object): WebhookProbe {
  const { apiVersion, kind } = type;
  return {
    type,
    webhookPrefix,
    object: { apiVersion, kind, metadata: { name: 'keelson-webhook-probe', namespace }, spec },
  };
}

const releaseFile = (repository: string, version: string, file: string): string =>
  `https://github.com/${repository}/releases/download/v${version}/${file}`;

const SELECTABLE_FIELDS = '/spec/versions/0/selectableFields';

export const CATALOG: Readonly<Record<UpstreamName, CatalogEntry>> = {
  certManager: {
    id: 'cert-manager',
    displayName: 'cert-manager',
    version: '1.20.2',
    urls: (version) => [releaseFile('cert-manager/cert-manager', version, 'cert-manager.yaml')],
    namespace: 'cert-manager',
    deployments: ['cert-manager', 'cert-manager-cainjector', 'cert-manager-webhook'],
    probe: probe(resourceType('cert-manager.io/v1', 'Issuer', 'issuers'), 'cert-manager', 'webhook.cert-manager.io', {
      selfSigned: {},
    }),
    oldKubernetes: {
      below: '1.30',
      patches: [
        {
          target: { kind: 'CustomResourceDefinition' },
          // Adding first lets the removal succeed where the field is absent.
          json: [
            { op: 'add', path: SELECTABLE_FIELDS, value: [] },
            { op: 'remove', path: SELECTABLE_FIELDS },
          ],
        },
      ],
      warning:
        'selectableFields is removed from its CRDs, which the API server would refuse. ' +
        'That lets it install, but its makers may not support this pair: pin an older version or upgrade the cluster',
    },
  },
  cloudNativePg: {
    id: 'cloudnative-pg',
    displayName: 'CloudNativePG',
    version: '1.29.1',
    urls: (version) => [releaseFile('cloudnative-pg/cloudnative-pg', version, `cnpg-${version}.yaml`)],
    namespace: 'cnpg-system',
    deployments: ['cnpg-controller-manager'],
    probe: probe(resourceType('postgresql.cnpg.io/v1', 'Cluster', 'clusters'), 'cnpg-system', 'vcluster.', {
      instances: 1,
      storage: { size: '1Gi' },
    }),
  },
  rabbitMq: {
    id: 'rabbitmq',
    displayName: 'RabbitMQ Cluster Operator',
    version: '2.21.0',
    urls: (version) => [releaseFile('rabbitmq/cluster-operator', version, 'cluster-operator.yml')],
    namespace: 'rabbitmq-system',
    deployments: ['rabbitmq-cluster-operator'],
    requires: [{ name: 'certManager', since: '2.22' }],
  },
  rabbitMqTopology: {
    id: 'rabbitmq-topology',
    displayName: 'RabbitMQ Messaging Topology Operator',
    version: '1.19.2',
    urls: (version) => [
      releaseFile('rabbitmq/messaging-topology-operator', version, 'messaging-topology-operator-with-certmanager.yaml'),
    ],
    namespace: 'rabbitmq-system',
    deployments: ['messaging-topology-operator'],
    probe: probe(resourceType('rabbitmq.com/v1beta1', 'Vhost', 'vhosts'), 'rabbitmq-system', 'vvhost', {
      name: 'probe',
      rabbitmqClusterReference: { name: 'probe' },
    }),
    requires: [{ name: 'certManager' }, { name: 'rabbitMq' }],
    // The namespace belongs to the cluster operator, whose file gives it other labels.
    changes: { patches: [{ target: { kind: 'Namespace', name: 'rabbitmq-system' }, remove: true }] },
  },
  keycloak: {
    id: 'keycloak',
    displayName: 'Keycloak Operator',
    version: '26.6.3',
    urls: (version) =>
      ['keycloaks.k8s.keycloak.org-v1.yml', 'keycloakrealmimports.k8s.keycloak.org-v1.yml', 'kubernetes.yml'].map(
        (file) => `https://raw.githubusercontent.com/keycloak/keycloak-k8s-resources/${version}/kubernetes/${file}`,
      ),
    namespace: 'keycloak',
    deployments: ['keycloak-operator'],
    changes: KEYCLOAK_CHANGES,
    changedLayout: {
      since: '26.7',
      warning:
        'it may have more CRDs and controllers than the 26.6 files and patches cover; ' +
        'check its install guide, and set "urls" and "patches" to match',
    },
  },
};
