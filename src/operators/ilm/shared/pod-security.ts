import { type FieldPath, formatPath, isJsonObject } from '../../../core/json';
import type { FieldProblem } from '../../../definition/kind';

/** A field, where `*` stands for each item of a list, and the values that the standard allows there. */
interface Rule {
  readonly path: readonly string[];
  readonly allows: (value: unknown) => boolean;
  readonly advice: string;
}

const VOLUME_TYPES = [
  'configMap',
  'csi',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'image',
  'persistentVolumeClaim',
  'projected',
  'secret',
];

const SAFE_SYSCTLS = [
  'kernel.shm_rmid_forced',
  'net.ipv4.ip_local_port_range',
  'net.ipv4.ip_local_reserved_ports',
  'net.ipv4.ip_unprivileged_port_start',
  'net.ipv4.ping_group_range',
  'net.ipv4.tcp_fin_timeout',
  'net.ipv4.tcp_keepalive_intvl',
  'net.ipv4.tcp_keepalive_probes',
  'net.ipv4.tcp_keepalive_time',
  'net.ipv4.tcp_rmem',
  'net.ipv4.tcp_syncookies',
  'net.ipv4.tcp_wmem',
];

const SELINUX_TYPES = ['', 'container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t'];
const PROFILE_TYPES = ['RuntimeDefault', 'Localhost'];
const APPARMOR_ANNOTATION = 'container.apparmor.security.beta.kubernetes.io/';
const HANDLERS = ['livenessProbe', 'readinessProbe', 'startupProbe', 'lifecycle.postStart', 'lifecycle.preStop'];

function only(field: string, values: readonly unknown[], advice = 'remove it'): Rule {
  return { path: field.split('.'), allows: (value) => values.includes(value), advice };
}

function under(field: string, rules: readonly Rule[]): Rule[] {
  return rules.map((rule) => ({ ...rule, path: [...field.split('.'), ...rule.path] }));
}

/** What a pod and a container can both set. */
const SECURITY_CONTEXT = under('securityContext', [
  only('runAsNonRoot', [true]),
  { path: ['runAsUser'], allows: (user) => Number(user) !== 0, advice: 'use a user other than 0' },
  only('seccompProfile.type', PROFILE_TYPES, 'use RuntimeDefault or Localhost'),
  only('appArmorProfile.type', PROFILE_TYPES, 'use RuntimeDefault or Localhost'),
  only('seLinuxOptions.type', SELINUX_TYPES),
  only('seLinuxOptions.user', ['']),
  only('seLinuxOptions.role', ['']),
  only('windowsOptions.hostProcess', [false]),
]);

const CONTAINER = [
  ...SECURITY_CONTEXT,
  ...under('securityContext', [
    only('privileged', [false]),
    only('allowPrivilegeEscalation', [false], 'set it to false'),
    only('procMount', ['Default']),
    only('capabilities.add.*', ['NET_BIND_SERVICE']),
    { path: ['capabilities', 'drop'], allows: (all) => Array.isArray(all) && all.includes('ALL'), advice: 'drop ALL' },
  ]),
  only('ports.*.hostPort', [0], 'remove it, and publish the port through a Service'),
  ...HANDLERS.flatMap((handler) => under(handler, [only('httpGet.host', ['']), only('tcpSocket.host', [''])])),
];

const POD = under('spec', [
  ...['hostNetwork', 'hostPID', 'hostIPC'].map((field) => only(field, [false])),
  ...SECURITY_CONTEXT,
  only('securityContext.sysctls.*.name', SAFE_SYSCTLS, 'remove that sysctl'),
  ...['initContainers', 'containers', 'ephemeralContainers'].flatMap((list) => under(`${list}.*`, CONTAINER)),
]);

interface Field {
  readonly path: FieldPath;
  readonly value: unknown;
}

/** The values that are set at a path. A null counts as unset, as it does for the API server and in a merge patch. */
export function fieldsAt(value: unknown, [step, ...rest]: readonly string[], path: FieldPath = []): Field[] {
  if (value === undefined || value === null) return [];
  if (step === undefined) return [{ path, value }];
  if (step !== '*') return isJsonObject(value) ? fieldsAt(value[step], rest, [...path, step]) : [];
  return Array.isArray(value) ? value.flatMap((item, index) => fieldsAt(item, rest, [...path, index])) : [];
}

function entriesAt(template: unknown, steps: readonly string[]): (Field & { key: string })[] {
  return fieldsAt(template, steps).flatMap(({ path, value: parent }) =>
    Object.keys(isJsonObject(parent) ? parent : {}).flatMap((key) =>
      fieldsAt(parent, [key], path).map((field) => ({ ...field, key })),
    ),
  );
}

function forbidden(path: FieldPath, advice: string): FieldProblem {
  return { path, message: `is forbidden by the restricted Pod Security level; ${advice}` };
}

/**
 * What a pod template, or a fragment of one, states that the `restricted` level of the Pod Security standard forbids.
 * The settings that the level requires are not asked for: `harden` or an upstream operator adds those.
 */
export function forbiddenInPod(template: unknown): FieldProblem[] {
  const isConfined = (profile: unknown): boolean =>
    typeof profile === 'string' && /^($|runtime\/default$|localhost\/)/.test(profile);
  return [
    ...POD.flatMap(({ path: steps, allows, advice }) =>
      fieldsAt(template, steps)
        .filter(({ value }) => !allows(value))
        .map(({ path }) => forbidden(path, advice)),
    ),
    ...entriesAt(template, ['spec', 'volumes', '*'])
      .filter(({ key }) => key !== 'name' && !VOLUME_TYPES.includes(key))
      .map(({ path }) => forbidden(path, `use one of ${VOLUME_TYPES.join(', ')}`)),
    ...entriesAt(template, ['metadata', 'annotations'])
      .filter(({ key, value }) => key.startsWith(APPARMOR_ANNOTATION) && !isConfined(value))
      .map(({ path }) => forbidden(path, 'use runtime/default or a localhost/ profile')),
  ];
}

/** Judges a user's value as it would stand at `place` in a pod template, and names the user's own field. */
export function forbiddenAs(place: FieldPath, value: unknown, field: FieldPath): FieldProblem[] {
  const template = place.reduceRight<unknown>(
    (inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }),
    value,
  );
  return forbiddenInPod(template).map(({ path, message }) => ({
    path: [...field, ...path.slice(place.length)],
    message,
  }));
}

/** The cause that a condition gives for these problems, if there are any. */
export function podSecurityCause(
  problems: readonly FieldProblem[],
): { reason: 'PodSecurityViolation'; message: string } | undefined {
  const [first] = problems;
  if (!first) return undefined;
  const others = problems.length > 1 ? ` There are ${problems.length} such fields; keelson validate lists them.` : '';
  const message = `${formatPath(first.path)} ${first.message}.${others} Until then nothing is applied, and what runs is left as it is.`;
  return { reason: 'PodSecurityViolation', message };
}
