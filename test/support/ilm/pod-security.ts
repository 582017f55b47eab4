import { mergePatch } from '../../../src/core/json';
import { harden, POD_SECURITY } from '../../../src/operators/ilm/shared/hardening';

const container = (name: string, patch: any) => mergePatch(harden({ name, image: 'any' }) as any, patch);
const pod = (spec: any, annotations = {}) => ({
  metadata: { annotations },
  spec: mergePatch({ securityContext: POD_SECURITY, containers: [container('main', {})] } as any, spec),
});
const main = (patch: any) => pod({ containers: [container('main', patch)] });
const secured = (securityContext: any) => main({ securityContext });
const volume = (source: any) => pod({ volumes: [{ name: 'data', ...source }] });
const sysctl = (name: string) => pod({ securityContext: { sysctls: [{ name, value: '1' }] } });
const appArmor = (profile: string) => pod({}, { 'container.apparmor.security.beta.kubernetes.io/main': profile });

const CONTEXTS: [any, boolean][] = [
  [{ runAsUser: 1000, runAsGroup: 0 }, true],
  [{ runAsUser: 0 }, false],
  [{ runAsNonRoot: false }, false],
  [{ seccompProfile: { type: 'Localhost', localhostProfile: 'own.json' } }, true],
  [{ seccompProfile: { type: 'Unconfined' } }, false],
  [{ appArmorProfile: { type: 'RuntimeDefault' } }, true],
  [{ appArmorProfile: { type: 'Unconfined' } }, false],
  [{ seLinuxOptions: { type: 'container_t', level: 's0:c1,c2' } }, true],
  [{ seLinuxOptions: { type: 'container_engine_t' } }, true],
  [{ seLinuxOptions: { type: 'spc_t' } }, false],
  [{ seLinuxOptions: { user: 'system_u' } }, false],
  [{ seLinuxOptions: { role: 'system_r' } }, false],
];

/** Valid pods that differ from a hardened one in one respect, and whether the `restricted` level admits each. */
export const PODS: [name: string, pod: any, admitted: boolean][] = [
  ['hardened', pod({}), true],
  ...CONTEXTS.flatMap(([securityContext, admitted]): typeof PODS => {
    const name = JSON.stringify(securityContext);
    return [
      [`pod with ${name}`, pod({ securityContext }), admitted],
      [`container with ${name}`, secured(securityContext), admitted],
      [`init container with ${name}`, pod({ initContainers: [container('init', { securityContext })] }), admitted],
    ];
  }),
  ['hostNetwork', pod({ hostNetwork: true }), false],
  ['hostPID', pod({ hostPID: true }), false],
  ['hostIPC', pod({ hostIPC: true }), false],
  ['hostPID off', pod({ hostPID: false }), true],
  ['hostProcess', pod({ hostNetwork: true, securityContext: { windowsOptions: { hostProcess: true } } }), false],
  ['privileged', secured({ privileged: true, allowPrivilegeEscalation: null }), false],
  ['escalation', secured({ allowPrivilegeEscalation: true }), false],
  ['NET_BIND_SERVICE', secured({ capabilities: { add: ['NET_BIND_SERVICE'] } }), true],
  ['CHOWN', secured({ capabilities: { add: ['CHOWN'] } }), false],
  ['some capabilities kept', secured({ capabilities: { drop: ['NET_RAW'] } }), false],
  ['default /proc', secured({ procMount: 'Default' }), true],
  [
    'unmasked /proc',
    pod({ hostUsers: false, containers: [container('main', { securityContext: { procMount: 'Unmasked' } })] }),
    false,
  ],
  ['hostPort', main({ ports: [{ containerPort: 80, hostPort: 80 }] }), false],
  ['hostPort 0', main({ ports: [{ containerPort: 80, hostPort: 0 }] }), true],
  ['probe', main({ livenessProbe: { httpGet: { port: 80 } } }), true],
  ['probe of a host', main({ livenessProbe: { tcpSocket: { port: 80, host: 'example.com' } } }), false],
  ['hook to a host', main({ lifecycle: { preStop: { httpGet: { port: 80, host: 'example.com' } } } }), false],
  ['volume without a source', volume({}), true],
  ['Secret volume', volume({ secret: { secretName: 'any' } }), true],
  ['claim', volume({ persistentVolumeClaim: { claimName: 'any' } }), true],
  ['CSI volume', volume({ csi: { driver: 'example.com' } }), true],
  ['hostPath', volume({ hostPath: { path: '/data' } }), false],
  ['NFS', volume({ nfs: { server: 'example.com', path: '/' } }), false],
  ['safe sysctl', sysctl('net.ipv4.tcp_keepalive_time'), true],
  ['unsafe sysctl', sysctl('net.core.somaxconn'), false],
  ['default AppArmor annotation', appArmor('runtime/default'), true],
  ['local AppArmor annotation', appArmor('localhost/own'), true],
  ['unconfined AppArmor annotation', appArmor('unconfined'), false],
];
