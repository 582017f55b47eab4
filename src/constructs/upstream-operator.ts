import type { Construct } from 'constructs';
import { withoutSubstitution } from '../definition/substitution';
import type { UpstreamName } from '../upstream/catalog';
import type { UpstreamSettings } from '../upstream/options';
import { selectUpstream, type UpstreamRelease } from '../upstream/select';
import { type StoreOptions, UpstreamStore } from '../upstream/store';
import { PlainObjects } from './plain-object';

export interface UpstreamOperatorProps extends Omit<UpstreamSettings, 'keep'>, StoreOptions {
  readonly name: UpstreamName;
  /** The cluster's version, such as `1.29`, if it is old enough to need changes to the manifests. */
  readonly kubernetesVersion?: string;
}

/** The vendored objects of one upstream operator, for a cdk8s app of one's own. What it requires is not added. */
export class UpstreamOperator extends PlainObjects {
  /** Downloads the files that are not cached yet, which the constructor cannot do. */
  static async fetch(scope: Construct, id: string, props: UpstreamOperatorProps): Promise<UpstreamOperator> {
    for (const notice of await new UpstreamStore(props).fetch([releaseOf(props)])) console.warn(notice);
    return new UpstreamOperator(scope, id, props);
  }

  constructor(scope: Construct, id: string, props: UpstreamOperatorProps) {
    const release = releaseOf(props);
    super(scope, id, new UpstreamStore(props).objects(release).map(withoutSubstitution));
    for (const warning of release.warnings) console.warn(`warning: ${warning}`);
  }
}

function releaseOf({ name, version, urls, patches, kubernetesVersion }: UpstreamOperatorProps): UpstreamRelease {
  const releases = selectUpstream([name], { [name]: { version, urls, patches } }, kubernetesVersion);
  return releases.find((release) => release.name === name)!;
}
