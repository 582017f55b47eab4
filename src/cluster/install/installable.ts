import type { Environment } from '../../environment/environment';
import { install } from '../../environment/define';
import { buildGraph } from '../../environment/graph/build';
import type { Graph, Unit } from '../../environment/graph/types';
import type { InstallOptions } from '../../definition/install/options';
import type { Site } from '../../core/operator/site';
import { type Operator, packageName } from '../../definition/operator';
import { UPSTREAM_NAMES } from '../../upstream/catalog';
import type { UpstreamOptions } from '../../upstream/options';
import { selectUpstream, type UpstreamRelease } from '../../upstream/select';
import type { StoredOptions } from './stored-options';

/** One operator, ours or an upstream one, as the commands install and remove it. */
export interface Installable extends Unit {
  readonly version: string;
  /** Where it runs, and where its inventory is kept. */
  readonly namespace: string;
  /** Set for one of our own. */
  readonly own?: { readonly operator: Operator; readonly options: InstallOptions };
  /** What the next install keeps. */
  readonly stored?: StoredOptions;
}

function graphOf(environment: Environment): Promise<Graph> {
  return buildGraph({ name: 'install', project: process.cwd(), environment }, { vendor: true });
}

export async function operatorInstallable(
  operator: Operator,
  options: InstallOptions,
  site: Site = {},
): Promise<Installable> {
  const { createNamespace = true, watchNamespace } = options;
  const existingNamespaces = !createNamespace && watchNamespace ? [watchNamespace] : [];
  const { units } = await graphOf({ ...site, operators: [install(operator, options)], existingNamespaces });
  return {
    name: packageName(operator),
    version: operator.version,
    namespace: options.namespace ?? operator.install.namespace,
    dependsOn: [],
    members: units.flatMap(({ members }) => members),
    own: { operator, options },
  };
}

/** There are no resources to infer them from, so every upstream operator is wanted unless the options exclude it. */
function allWanted(options: UpstreamOptions): UpstreamOptions {
  const wanted = UPSTREAM_NAMES.map((name) => {
    const option = options[name];
    return [name, typeof option === 'string' ? option : { ...option, keep: true }];
  });
  return Object.fromEntries(wanted) as UpstreamOptions;
}

/** Needs no download. */
export function upstreamReleases(options: UpstreamOptions): UpstreamRelease[] {
  return selectUpstream([], allWanted(options));
}

/** In the graph's order. It downloads what is not cached. */
export async function upstreamInstallables(
  options: UpstreamOptions,
  kubernetesVersion: string,
  site: Site = {},
): Promise<{ installables: Installable[]; warnings: readonly string[] }> {
  const { units, warnings } = await graphOf({ ...site, upstream: allWanted(options), kubernetesVersion });
  const installables = units.flatMap((unit) =>
    unit.upstream ? [{ ...unit, version: unit.upstream.version, namespace: unit.upstream.namespace }] : [],
  );
  return { installables, warnings };
}
