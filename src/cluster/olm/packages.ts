import type { CatalogRef } from '../../definition/install/olm-options';
import { UserError } from '../../core/errors';
import { compareText } from '../../core/json';
import { resourceType } from '../../core/objects';
import { suggestion } from '../../core/suggest';
import type { KubeClient } from '../../kube/client';
import { ifFound } from '../../kube/errors';

interface ManifestChannel {
  name: string;
  currentCSV: string;
  entries?: { name: string; version?: string }[];
  currentCSVDesc?: {
    displayName?: string;
    version?: string;
    annotations?: { description?: string };
    installModes?: { type: string; supported: boolean }[];
    customresourcedefinitions?: { owned?: { kind: string }[] };
  };
}

interface PackageManifest {
  status: {
    packageName: string;
    catalogSource: string;
    catalogSourceNamespace: string;
    defaultChannel: string;
    provider?: { name?: string };
    channels?: ManifestChannel[];
  };
}

const PACKAGE_MANIFEST = resourceType<PackageManifest>(
  'packages.operators.coreos.com/v1',
  'PackageManifest',
  'packagemanifests',
);

export interface Channel {
  readonly name: string;
  /** The latest first. An old OLM reports only that one. */
  readonly versions: readonly { readonly name: string; readonly version?: string }[];
  readonly installModes: readonly string[];
  readonly kinds: readonly string[];
}

export interface Package {
  readonly name: string;
  readonly catalog: CatalogRef;
  readonly displayName?: string;
  readonly description?: string;
  readonly provider?: string;
  readonly defaultChannel: string;
  readonly channels: readonly Channel[];
}

function channelOf({ name, currentCSV, entries, currentCSVDesc: head = {} }: ManifestChannel): Channel {
  return {
    name,
    versions: entries?.length ? entries : [{ name: currentCSV, version: head.version }],
    installModes: (head.installModes ?? []).filter(({ supported }) => supported).map(({ type }) => type),
    kinds: (head.customresourcedefinitions?.owned ?? []).map(({ kind }) => kind),
  };
}

function packageOf({ status }: PackageManifest): Package {
  const { channels = [], defaultChannel } = status;
  const head = channels.find(({ name }) => name === defaultChannel)?.currentCSVDesc;
  return {
    name: status.packageName,
    catalog: { name: status.catalogSource, namespace: status.catalogSourceNamespace },
    displayName: head?.displayName,
    description: head?.annotations?.description,
    provider: status.provider?.name,
    defaultChannel,
    channels: channels.map(channelOf),
  };
}

export const catalogName = ({ namespace, name }: CatalogRef): string => `${namespace}/${name}`;

/** What can be installed in a namespace: the packages of the global catalogs and of its own. */
export async function listPackages(client: KubeClient, namespace: string, catalog?: CatalogRef): Promise<Package[]> {
  const manifests = await ifFound(client.list(PACKAGE_MANIFEST, { namespace }));
  if (!manifests) throw new UserError('the cluster has no OLM: it serves no PackageManifests');
  return manifests
    .map(packageOf)
    .filter((each) => !catalog || catalogName(each.catalog) === catalogName(catalog))
    .sort((a, b) => compareText(a.name, b.name));
}

export async function findPackage(
  client: KubeClient,
  name: string,
  namespace: string,
  catalog?: CatalogRef,
): Promise<Package> {
  const all = await listPackages(client, namespace, catalog);
  const found = all.filter((each) => each.name === name);
  if (found.length === 1) return found[0]!;
  if (found.length > 1) {
    const catalogs = found.map((each) => catalogName(each.catalog)).join(' and ');
    throw new UserError(`package ${name} is in ${catalogs}; choose with --catalog`);
  }
  // A catalog has hundreds of packages, which are too many to list in a message.
  const near = all.map((each) => each.name).filter((other) => other.slice(0, 3) === name.slice(0, 3));
  const hint = near.length > 0 ? suggestion(name, near) : 'see "keelson olm list"';
  throw new UserError(`there is no package "${name}"${catalog ? ` in ${catalogName(catalog)}` : ''}; ${hint}`);
}
