import { formatPath } from '../../../../../../src/core/json';
import { checkPlatform } from '../../../../../../src/operators/ilm/platform/check';
import {
  podSecurityProblems,
  podSecurityViolated,
} from '../../../../../../src/operators/ilm/platform/guards/pod-security';
import { DEFAULT_VERSION } from '../../../../../../src/operators/ilm/platform/versions';
import * as given from '../../../../../support/ilm/platforms';

const APPARMOR = 'container.apparmor.security.beta.kubernetes.io/main';
const annotations = { [APPARMOR]: 'unconfined' };
const containers = (securityContext: object) => [{ name: 'a', image: 'a', securityContext }];
const overriding = (part: string, overrides: object) => ({ [part]: { managed: { overrides } } });
const broker = (spec: object) =>
  overriding('messaging', { spec: { override: { statefulSet: { spec: { template: { spec } } } } } });
const BROKER = 'messaging.managed.overrides.spec.override.statefulSet.spec.template.spec';
const DATABASE = 'database.managed.overrides';

const managed = (patch: any) =>
  given.platformWith(given.MANAGED_DATABASE, given.MANAGED_BROKER, given.MANAGED_KEYCLOAK, patch);

test.each<[string, object]>([
  ['common.volumes[0].hostPath', { common: { volumes: [{ name: 'a', hostPath: { path: '/data' } }] } }],
  ['common.additionalPorts[0].hostPort', { common: { additionalPorts: [{ containerPort: 9, hostPort: 9 }] } }],
  ['common.sidecars[0].securityContext.runAsUser', { common: { sidecars: containers({ runAsUser: 0 }) } }],
  [`auth.podAnnotations["${APPARMOR}"]`, { auth: { podAnnotations: annotations } }],
  [
    'core.initContainers[0].securityContext.seLinuxOptions.type',
    { core: { initContainers: containers({ seLinuxOptions: { type: 'spc_t' } }) } },
  ],
  [`${BROKER}.hostPID`, broker({ hostPID: true })],
  [`${BROKER}.containers[0].securityContext.privileged`, broker({ containers: containers({ privileged: true }) })],
  [
    'keycloak.managed.overrides.spec.unsupported.podTemplate.spec.hostNetwork',
    overriding('keycloak', { spec: { unsupported: { podTemplate: { spec: { hostNetwork: true } } } } }),
  ],
  [
    `${DATABASE}.spec.securityContext.privileged`,
    overriding('database', { spec: { securityContext: { privileged: true } } }),
  ],
  [
    `${DATABASE}.spec.podSecurityContext.runAsUser`,
    overriding('database', { spec: { podSecurityContext: { runAsUser: 0 } } }),
  ],
  [
    `${DATABASE}.spec.seccompProfile.type`,
    overriding('database', { spec: { seccompProfile: { type: 'Unconfined' } } }),
  ],
  [`${DATABASE}.metadata.annotations["${APPARMOR}"]`, overriding('database', { metadata: { annotations } })],
  [
    `${DATABASE}.metadata.annotations["cnpg.io/podPatch"]`,
    overriding('database', { metadata: { annotations: { 'cnpg.io/podPatch': '[]' } } }),
  ],
])('spec.%s is refused offline and by the guard', (field, patch) => {
  const platform = managed(patch);
  expect(checkPlatform(platform).map(({ path }) => formatPath(path))).toEqual([`spec.${field}`]);
  const state: any = { platform, facts: { version: DEFAULT_VERSION }, path: { to: DEFAULT_VERSION } };
  expect(podSecurityViolated(state)).toEqual({
    reason: 'PodSecurityViolation',
    message: expect.stringContaining(field),
  });
});

test("an override may empty the broker's security context, as OpenShift needs", () => {
  expect(checkPlatform(managed(broker({ securityContext: {}, containers: [] })))).toEqual([]);
});

test.each(given.ownSamples())('%s asks for nothing forbidden', (_, { spec }) => {
  expect(podSecurityProblems(spec, DEFAULT_VERSION)).toEqual([]);
});
