import type { OperatorIdentity } from '../../core/operator/identity';
import type { Settings } from '../../core/operator/settings';

export const GROUP = 'forge.forgeplatform.io';

const settings = {
  url: {
    type: 'string',
    description: 'The base URL of the backend for resources that name no ForgeInstance.',
    env: 'FORGE_URL',
    flag: 'forge-url',
    chartValue: 'forge.url',
    default: 'http://forge-web.forge.svc.cluster.local:8013',
  },
  token: {
    type: 'string',
    description: 'The bearer token for that backend. Without one, every resource must name a ForgeInstance.',
    env: 'FORGE_TOKEN',
    flag: 'forge-token',
    chartValue: 'forge.token',
    secret: true,
  },
  hostHeader: {
    type: 'string',
    description: 'Replaces the Host header in requests to that backend.',
    env: 'FORGE_HOST_HEADER',
    flag: 'forge-host-header',
    chartValue: 'forge.hostHeader',
  },
  insecureSkipVerify: {
    type: 'boolean',
    description: 'Accepts any TLS certificate from that backend.',
    env: 'FORGE_INSECURE',
    flag: 'forge-insecure-skip-verify',
    chartValue: 'forge.insecureSkipVerify',
    default: false,
  },
  allowPlainHttp: {
    type: 'boolean',
    description: 'Sends the token to that backend over http:// even if its address is outside the cluster.',
    env: 'FORGE_ALLOW_PLAIN_HTTP',
    flag: 'forge-allow-plain-http',
    chartValue: 'forge.allowPlainHttp',
    default: false,
  },
  allowedNamespaces: {
    type: 'string',
    description: 'The namespaces, separated by commas, whose resources may use that backend. All when omitted.',
    env: 'FORGE_ALLOWED_NAMESPACES',
    flag: 'forge-allowed-namespaces',
    chartValue: 'forge.allowedNamespaces',
  },
  handoverGraceSeconds: {
    type: 'integer',
    description: 'How long a deleted resource waits for a renamed one to take over its object.',
    env: 'FORGE_HANDOVER_GRACE_SECONDS',
    flag: 'forge-handover-grace-seconds',
    chartValue: 'forge.handoverGraceSeconds',
    default: 15,
    min: 0,
    max: 3600,
  },
  syncIntervalSeconds: {
    type: 'integer',
    description: 'How often each backend is probed and searched for drift.',
    env: 'FORGE_SYNC_INTERVAL_SECONDS',
    flag: 'forge-sync-interval-seconds',
    chartValue: 'forge.syncIntervalSeconds',
    default: 60,
    min: 1,
    max: 86_400,
  },
} as const satisfies Settings;

export type ForgeSettings = typeof settings;

export const identity: OperatorIdentity<ForgeSettings> = {
  name: 'forge',
  manager: 'forge-operator',
  lease: `forge-operator-leader.${GROUP}`,
  settings,
};
