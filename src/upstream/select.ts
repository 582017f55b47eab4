import { UserError } from '../core/errors';
import { suggestion } from '../core/suggest';
import { isOlderVersion } from '../core/versions';
import { CATALOG, UPSTREAM_NAMES, type UpstreamName } from './catalog';
import type { UpstreamDefinition } from './definition';
import { checkUpstreamOptions, type UpstreamOptions, type UpstreamSettings } from './options';
import type { Changes } from './patch';

/** One upstream operator at one version, with all that will be done to its files. */
export interface UpstreamRelease
  extends
    Pick<UpstreamDefinition, 'id' | 'displayName' | 'version' | 'namespace' | 'deployments' | 'probe'>,
    Required<Changes> {
  readonly name: UpstreamName;
  readonly urls: readonly string[];
  /** The operators that it cannot work without, preinstalled ones included. */
  readonly requires: readonly UpstreamName[];
  readonly keep: boolean;
  readonly warnings: readonly string[];
}

/**
 * The operators to install, cert-manager first: the needed and the kept ones and what those require,
 * less the preinstalled. With no `kubernetesVersion`, the cluster is taken to be a recent one.
 */
export function selectUpstream(
  needed: readonly string[],
  options: UpstreamOptions = {},
  kubernetesVersion?: string,
): UpstreamRelease[] {
  checkUpstreamOptions(options);
  const selected = new Map<UpstreamName, UpstreamRelease>();
  const include = (name: UpstreamName): void => {
    const option = options[name] ?? {};
    if (option === 'preinstalled' || selected.has(name)) return;
    if (option === 'removed') {
      throw new UserError(`upstream.${name} is "removed", but ${CATALOG[name].displayName} is still needed`);
    }
    const release = releaseOf(name, option, kubernetesVersion);
    selected.set(name, release);
    release.requires.forEach(include);
  };
  const kept = UPSTREAM_NAMES.filter((name) => typeof options[name] === 'object' && options[name].keep);
  [...needed.map(upstreamName), ...kept].forEach(include);
  return UPSTREAM_NAMES.flatMap((name) => selected.get(name) ?? []);
}

export function upstreamName(name: string): UpstreamName {
  const known = UPSTREAM_NAMES.find((candidate) => candidate === name);
  if (!known) throw new UserError(`unknown upstream operator "${name}"; ${suggestion(name, UPSTREAM_NAMES)}`);
  return known;
}

function releaseOf(name: UpstreamName, settings: UpstreamSettings, kubernetesVersion?: string): UpstreamRelease {
  const entry = CATALOG[name];
  const { id, displayName, namespace, deployments, probe, changes, oldKubernetes, changedLayout } = entry;
  const version = (settings.version ?? entry.version).replace(/^v/, '');
  const patches = [...(changes?.patches ?? [])];
  for (const [setting, optional] of Object.entries(entry.optionalPatches ?? {})) {
    if (Reflect.get(settings, setting)) patches.push(...optional);
  }
  const warnings: string[] = [];
  if (oldKubernetes && kubernetesVersion && !atLeast(kubernetesVersion, oldKubernetes.below)) {
    patches.push(...oldKubernetes.patches);
    warnings.push(`${displayName} ${version} on Kubernetes ${kubernetesVersion}: ${oldKubernetes.warning}`);
  }
  if (changedLayout && !settings.urls && atLeast(version, changedLayout.since)) {
    warnings.push(`${displayName} ${version}: ${changedLayout.warning}`);
  }
  return {
    name,
    id,
    displayName,
    version,
    namespace,
    deployments,
    probe,
    urls: settings.urls ?? entry.urls(version),
    requires: (entry.requires ?? [])
      .filter(({ since = '0' }) => atLeast(version, since))
      .map(({ operator }) => upstreamName(operator.name)),
    additions: changes?.additions ?? [],
    patches: [...patches, ...(settings.patches ?? [])],
    copies: changes?.copies ?? [],
    keep: settings.keep ?? false,
    warnings,
  };
}

function atLeast(version: string, least: string): boolean {
  return !isOlderVersion(version, least);
}
