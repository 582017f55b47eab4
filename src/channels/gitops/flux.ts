import { posix } from 'node:path';
import type { FluxOptions } from '../../environment/gitops-options';
import { groupKindOf } from '../../environment/graph/known-types';
import type { Graph, Unit } from '../../environment/graph/types';
import { FLUX_KUSTOMIZATION } from '../../core/foreign-types';
import { shortenedLabel } from '../../core/names';
import type { ObjectOf } from '../../core/objects';
import { NO_SUBSTITUTION, withoutSubstitution } from '../../definition/substitution';
import type { Readiness } from '../../definition/kind';
import { inFolder, kustomizationFile, kustomizedFiles, yamlFile } from './files';
import { type ToolOutput, UNITS_FOLDER } from './tool-output';
import { OLM_OPERATOR, OPERATOR_CEL, SUBSCRIPTION_CEL } from './olm';

type Kustomization = ObjectOf<typeof FLUX_KUSTOMIZATION>;
type Spec = NonNullable<Kustomization['spec']>;
type HealthCheck = NonNullable<Spec['healthCheckExprs']>[number];

const SYNC_FILE = 'flux-sync.yaml';

function isTrueNow(condition: string, orReason?: string): string {
  const current = '(!has(c.observedGeneration) || c.observedGeneration == metadata.generation)';
  const holds = orReason ? `(c.status == "True" || c.reason == ${JSON.stringify(orReason)})` : 'c.status == "True"';
  const matches = `c.type == ${JSON.stringify(condition)} && ${holds} && ${current}`;
  return `has(status.conditions) && status.conditions.exists(c, ${matches})`;
}

function healthExpressions({ ready, failed, held, idleReason }: Readiness): Pick<HealthCheck, 'current' | 'failed'> {
  const failures = [failed, held].flatMap((condition) => (condition ? isTrueNow(condition) : []));
  return { current: isTrueNow(ready, idleReason), ...(failures.length > 0 && { failed: failures.join(' || ') }) };
}

/**
 * Flux knows built-in kinds. It treats any other kind as ready unless it is told, once per kind, which condition to
 * read.
 */
function healthChecks({ members }: Unit): HealthCheck[] {
  const byKind = new Map<string, HealthCheck>();
  for (const { object, readyWhen } of members) {
    const { apiVersion, kind } = object;
    if (readyWhen?.type === 'subscribed') {
      byKind.set(groupKindOf(object), { apiVersion, kind, current: SUBSCRIPTION_CEL });
      byKind.set(OLM_OPERATOR.kind, { ...OLM_OPERATOR, current: OPERATOR_CEL });
    }
    if (readyWhen?.type !== 'condition') continue;
    byKind.set(groupKindOf(object), { apiVersion, kind, ...healthExpressions(readyWhen) });
  }
  return [...byKind.values()];
}

/** A Kustomization for a folder of the tree. */
function kustomization(
  name: string,
  folder: string,
  options: FluxOptions & { path: string },
  spec: Partial<Spec>,
): Kustomization {
  const { namespace = 'flux-system', interval = '10m' } = options;
  return {
    apiVersion: FLUX_KUSTOMIZATION.apiVersion,
    kind: FLUX_KUSTOMIZATION.kind,
    metadata: { name, namespace },
    spec: {
      sourceRef: { kind: 'GitRepository', name: 'flux-system', ...options.source },
      path: `./${posix.join(options.path, folder)}`,
      interval,
      retryInterval: '30s',
      prune: true,
      ...spec,
    },
  };
}

/** A Kustomization per unit, and one for the top of the tree, which lists those alone. */
export function fluxOutput({ name, units }: Graph, given: FluxOptions): ToolOutput {
  const options = { ...given, path: given.path ?? `dist/${name}` };
  // Flux puts the name in a label on every object, so it must fit one.
  const nameOf = (unit: string): string => shortenedLabel(`${name}-${unit}`);
  const forUnit = (unit: Unit): Kustomization => {
    const checks = healthChecks(unit);
    return kustomization(nameOf(unit.name), `${UNITS_FOLDER}/${unit.name}`, options, {
      wait: true,
      timeout: options.timeout ?? '20m',
      ...(unit.upstream && { deletionPolicy: 'Orphan' }),
      ...(unit.dependsOn.length > 0 && { dependsOn: unit.dependsOn.map((other) => ({ name: nameOf(other) })) }),
      ...(checks.length > 0 && { healthCheckExprs: checks }),
    });
  };
  return {
    files: new Map([
      [SYNC_FILE, yamlFile(withoutSubstitution(kustomization(name, '.', options, { deletionPolicy: 'Orphan' })))],
      ['kustomization.yaml', kustomizationFile({ resources: ['flux'] })],
      ...inFolder('flux', kustomizedFiles(units.map(forUnit))),
    ]),
    annotations: (unit, neverPrune) => ({
      ...(neverPrune && { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' }),
      // What a release's URL holds is not known here, so all of it is exempt.
      ...(unit.upstream && { [NO_SUBSTITUTION.key]: NO_SUBSTITUTION.value }),
    }),
    commands: (folder) => [`kubectl apply --server-side -f ${folder}/${SYNC_FILE}`],
  };
}
