import type { FieldPath } from '../../../../core/json';
import type { FieldProblem } from '../../../../definition/kind';
import { checkPodSecurity } from '../../shared/checks';
import { fieldsAt, forbiddenAs, podSecurityCause } from '../../shared/pod-security';
import { componentsOf, INFRASTRUCTURE, type Infrastructure, isManaged, settingsOf, settingsPath } from '../features';
import type { Platform, PlatformSpec } from '../schema';
import type { Cause } from '../status/report';
import type { PlatformVersion } from '../versions';

/** The part of a Platform's state that the guard reads. */
interface State {
  readonly platform: Platform;
  readonly facts: { readonly version: PlatformVersion };
  readonly path: { readonly to: PlatformVersion };
}

const ANNOTATIONS = ['metadata', 'annotations'];
const MAIN_CONTAINER = ['spec', 'containers', 0];

/** The fields of each upstream resource that end up in its pods, and where in the pod template. */
const POD_FRAGMENTS: Record<Infrastructure, Record<string, FieldPath>> = {
  database: {
    'metadata.annotations': ANNOTATIONS,
    'spec.inheritedMetadata.annotations': ANNOTATIONS,
    'spec.podSecurityContext': ['spec', 'securityContext'],
    'spec.seccompProfile': ['spec', 'securityContext', 'seccompProfile'],
    'spec.securityContext': [...MAIN_CONTAINER, 'securityContext'],
  },
  messaging: { 'spec.override.statefulSet.spec.template': [] },
  keycloak: { 'spec.unsupported.podTemplate': [] },
};

/** CloudNativePG applies this JSON patch to the finished pod, which only it knows. */
const POD_PATCH = [...ANNOTATIONS, 'cnpg.io/podPatch'];

function overrideProblems(spec: PlatformSpec, part: Infrastructure): FieldProblem[] {
  const stated = (steps: readonly string[]) =>
    fieldsAt(spec[part]?.managed?.overrides, steps, ['spec', part, 'managed', 'overrides']);
  const patches = part === 'database' ? stated(POD_PATCH).filter(({ value }) => value !== '') : [];
  return [
    ...Object.entries(POD_FRAGMENTS[part]).flatMap(([field, place]) =>
      stated(field.split('.')).flatMap(({ path, value }) => forbiddenAs(place, value, path)),
    ),
    ...patches.map(({ path }) => ({
      path,
      message: "can change anything in a pod, so its Pod Security level cannot be judged; use the Cluster's own fields",
    })),
  ];
}

/** What the spec asks for, in any pod that it causes, that the `restricted` Pod Security level forbids. */
export function podSecurityProblems(spec: PlatformSpec, version: PlatformVersion): FieldProblem[] {
  const { common = {} } = spec;
  const at = ['spec', 'common'];
  return [
    ...checkPodSecurity(common, at),
    ...forbiddenAs(['spec', 'volumes'], common.volumes, [...at, 'volumes']),
    ...forbiddenAs([...MAIN_CONTAINER, 'ports'], common.additionalPorts, [...at, 'additionalPorts']),
    ...componentsOf(spec, version).flatMap((key) => checkPodSecurity(settingsOf(spec, key), settingsPath(key))),
    ...INFRASTRUCTURE.filter((part) => isManaged(spec, part)).flatMap((part) => overrideProblems(spec, part)),
  ];
}

/** Both ends of an upgrade are judged, since one pass may go on to apply the components of the new version. */
export function podSecurityViolated({ platform: { spec }, facts, path }: State): Cause | undefined {
  return (
    podSecurityCause(podSecurityProblems(spec, facts.version)) ?? podSecurityCause(podSecurityProblems(spec, path.to))
  );
}
