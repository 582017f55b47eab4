import { join } from 'node:path';
import { type AnyObject, type KubeObject } from '../../core/objects';
import { CATALOG, UPSTREAM_NAMES, type UpstreamName, upstreamServing } from '../../upstream/catalog';
import { LOCK_FILE } from '../../upstream/lock';
import { selectUpstream, upstreamName, type UpstreamRelease } from '../../upstream/select';
import { releaseOnSite } from '../../upstream/site';
import { UpstreamStore } from '../../upstream/store';
import type { Stack } from '../stacks';
import type { Draft } from './draft';
import type { ServedResource } from './types';

/** The upstream operators that an object needs: as its kind says if one of ours serves it, else by its API group. */
export function upstreamOf(object: KubeObject, served?: ServedResource): UpstreamName[] {
  if (served) return (served.kind.needs?.(served.resource).upstream ?? []).map(upstreamName);
  const name = upstreamServing(object)?.name;
  return name ? [name] : [];
}

/** The upstream operators whose units are named in a `dependsOn`. */
export function upstreamNamedBy({ dependsOn = [] }: Draft): UpstreamName[] {
  return UPSTREAM_NAMES.filter((name) => dependsOn.includes(CATALOG[name].id));
}

export interface UpstreamSelection {
  readonly releases: readonly UpstreamRelease[];
  readonly warnings: readonly string[];
}

/** What is needed, and what was `installed` earlier, since a kept database may still need its operator. */
export function selectReleases(
  { environment }: Stack,
  needed: readonly UpstreamName[],
  installed: readonly string[],
): UpstreamSelection {
  const { upstream = {}, kubernetesVersion } = environment;
  const inferred = selectUpstream(needed, upstream, kubernetesVersion).map(({ name }) => name);
  const leftOver = installed
    .map(upstreamName)
    .filter((name) => !inferred.includes(name) && typeof upstream[name] !== 'string');
  const releases = selectUpstream([...needed, ...leftOver], upstream, kubernetesVersion).map((release) =>
    releaseOnSite(release, environment),
  );
  const reminders = leftOver.map(
    (name) =>
      `no resource needs ${CATALOG[name].displayName} any more. It stays, since kept data may: ` +
      `set upstream.${name} to { keep: true }, or to 'removed' once nothing in the cluster uses it`,
  );
  return { releases, warnings: [...releases.flatMap(({ warnings }) => warnings), ...reminders] };
}

export function upstreamUnit(release: UpstreamRelease, objects: readonly AnyObject[] = []): Draft {
  return {
    name: release.id,
    upstream: release,
    dependsOn: release.requires.map((name) => CATALOG[name].id),
    entries: objects.map((object) => ({ object })),
  };
}

/** Units that hold the releases' objects, and what the user should know about where those came from. */
export async function vendoredUnits(
  releases: readonly UpstreamRelease[],
  project: string,
): Promise<{ units: Draft[]; notices: string[] }> {
  const store = new UpstreamStore({ lockFile: join(project, LOCK_FILE) });
  const notices = await store.fetch(releases);
  return { units: releases.map((release) => upstreamUnit(release, store.objects(release))), notices };
}
