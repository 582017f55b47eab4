import { DEPLOYMENT } from '../../../core/builtin-types';
import * as types from '../../../core/foreign-types';
import type { ResourceType } from '../../../core/objects';
import { shellCommand } from '../../../core/shell';
import type { Note, Overview, Part, PartObjects } from '../../../definition/insight';
import { findCondition } from '../../../runtime/pass/conditions';
import { identity } from '../identity';
import * as features from './features';
import { nameOf } from './names';
import { TOPOLOGY_KINDS, verdictOf } from './readiness';
import type { Platform } from './schema';

const INFRASTRUCTURE = 'Managed infrastructure';
const ACCESS = 'Access';

/** The reasons that `keelson install upstream` fixes. */
const NO_UPSTREAM = /^(CertManager|CloudNativePG|RabbitMQ|TopologyOperator|KeycloakOperator)NotInstalled$/;

function named(type: ResourceType, name: string): PartObjects {
  return { type, name, judge: verdictOf };
}

/** A namespace holds one Platform, so the operator's objects there are that Platform's. */
function labelled(kinds: readonly ResourceType[], selector?: string, onlyInTrouble = false): PartObjects[] {
  const labelSelector = [`app.kubernetes.io/managed-by=${identity.manager}`, selector].filter(Boolean).join(',');
  return kinds.map((type) => ({ type, labelSelector, judge: verdictOf, onlyInTrouble }));
}

function certificates(components: string): PartObjects[] {
  const selector = `app.kubernetes.io/component ${components}`;
  return [...labelled([types.ISSUER], selector, true), ...labelled([types.CERTIFICATE], selector)];
}

function partsOf(platform: Platform): Part[] {
  return [
    {
      group: INFRASTRUCTURE,
      name: 'database',
      condition: 'DatabaseReady',
      objects: [
        named(types.CNPG_CLUSTER, nameOf(platform, 'database')),
        named(DEPLOYMENT, nameOf(platform, 'pooler')),
        ...labelled([types.CNPG_DATABASE], undefined, true),
      ],
    },
    {
      group: INFRASTRUCTURE,
      name: 'broker',
      condition: 'MessagingReady',
      objects: [
        named(types.RABBITMQ_CLUSTER, nameOf(platform, 'broker')),
        ...labelled(TOPOLOGY_KINDS, undefined, true),
        ...certificates('in (messaging-tls)'),
      ],
    },
    {
      group: INFRASTRUCTURE,
      name: 'Keycloak',
      condition: 'KeycloakReady',
      objects: [
        named(types.KEYCLOAK, nameOf(platform, 'keycloak')),
        named(types.KEYCLOAK_REALM_IMPORT, nameOf(platform, 'realmImport')),
      ],
    },
    {
      group: ACCESS,
      name: 'edge',
      condition: 'EdgeReady',
      objects: [
        ...certificates('notin (register-admin, messaging-tls)'),
        ...labelled([types.GATEWAY, types.HTTP_ROUTE, types.OPENSHIFT_ROUTE]),
      ],
    },
    { group: ACCESS, name: 'single sign-on', condition: 'OIDCConfigured' },
    {
      group: ACCESS,
      name: "administrator's certificate",
      condition: 'AdminCertReady',
      objects: certificates('in (register-admin)'),
    },
    { group: ACCESS, name: "administrator's account", condition: 'AdminUserReady' },
    { group: ACCESS, name: 'sign-in by certificate', condition: 'AdminCertUsable' },
    { group: ACCESS, name: "core's registrations", condition: 'RegisteredInCore' },
  ];
}

function readCommand({ metadata }: Platform, { secret, key }: features.KeyRef): string {
  const path = `jsonpath={.data.${key.replaceAll('.', '\\.')}}`;
  return `${shellCommand(['kubectl', '-n', metadata.namespace!, 'get', 'secret', secret, '-o', path])} | base64 -d`;
}

function administratorNotes(platform: Platform): Note[] {
  const { spec } = platform;
  const who = `The first administrator, ${features.adminUsername(spec)},`;
  const [password, certificate] = [features.adminPassword(spec), features.adminCertificate(spec)];
  const notes: Note[] = password
    ? [{ text: `${who} signs in with this password:`, command: readCommand(platform, password) }]
    : [];
  if (!certificate) return notes;
  if (!features.generatesAdminCertificate(spec)) {
    return [
      ...notes,
      { text: `${who} signs in with your key for this certificate:`, command: readCommand(platform, certificate) },
    ];
  }
  const both = [certificate, { ...certificate, key: 'tls.key' }].map((ref) => readCommand(platform, ref));
  const command = `openssl pkcs12 -export -out admin.p12 -in <(${both[0]}) -inkey <(${both[1]})`;
  return [...notes, { text: `${who} signs in with a client certificate; import admin.p12 into the browser:`, command }];
}

/** What `keelson status` shows of a Platform, besides its workloads. */
export function platformOverview(platform: Platform): Overview {
  const version = platform.status?.observedVersion;
  const url = features.frontendUrl(platform.spec);
  const lacksOperator = ({ condition }: Part): boolean =>
    NO_UPSTREAM.test(findCondition(platform.status, condition)?.reason ?? '');
  return {
    parts: partsOf(platform).map((part) =>
      lacksOperator(part) ? { ...part, command: 'keelson install upstream' } : part,
    ),
    notes: [
      ...(version ? [{ text: `Version: ${version}` }] : []),
      ...(url ? [{ text: `Web interface: ${url}` }] : []),
      ...administratorNotes(platform),
    ],
  };
}
