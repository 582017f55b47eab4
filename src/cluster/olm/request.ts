import type { OlmOptions } from '../../definition/install/olm-options';
import { UserError } from '../../core/errors';
import { OPERATOR_GROUP } from '../../core/foreign-types';
import { displayName } from '../../core/objects';
import { suggestion } from '../../core/suggest';
import type { KubeClient } from '../../kube/client';
import { findPackage, type Package } from './packages';
import type { LiveSubscription } from './state';

/** What the user said. The rest is taken from an earlier install and from the catalog. */
export type OlmRequest = Partial<OlmOptions> & Pick<OlmOptions, 'package' | 'namespace'>;

/** Omitting a flag must not drop an existing pin, because that would start an upgrade. */
function mergeWithLive(request: OlmRequest, live?: LiveSubscription): OlmRequest {
  if (!live) return request;
  const { source: name, sourceNamespace: namespace, channel, startingCSV, installPlanApproval, config } = live.spec;
  const pin = { startingCSV, approval: installPlanApproval as OlmOptions['approval'] };
  return {
    catalog: { name, namespace },
    channel,
    config,
    ...(!request.version && !request.startingCSV && pin),
    ...request,
  };
}

function installMode(watched: readonly string[], namespace: string): string {
  if (watched.length === 0) return 'AllNamespaces';
  if (watched.length > 1) return 'MultiNamespace';
  return watched[0] === namespace ? 'OwnNamespace' : 'SingleNamespace';
}

/** Refuses what the catalog does not offer, and names a pinned version as the catalog does. */
function resolveInCatalog(request: OlmRequest, offer: Package, watched: readonly string[]): OlmOptions {
  const { channel: name = offer.defaultChannel, version, namespace } = request;
  const channel = offer.channels.find((each) => each.name === name);
  const names = offer.channels.map((each) => each.name);
  if (!channel) throw new UserError(`${offer.name} has no channel "${name}"; ${suggestion(name, names)}`);

  const { versions, installModes } = channel;
  const mode = installMode(watched, namespace);
  if (installModes.length > 0 && !installModes.includes(mode)) {
    throw new UserError(`${offer.name} supports ${installModes.join(', ')}, not ${mode}; see --watch-namespace`);
  }
  const options = { ...request, catalog: offer.catalog, channel: name };
  const entry = version && versions.find((each) => each.version === version.replace(/^v/, ''));
  if (entry) return { ...options, version: undefined, startingCSV: entry.name };
  if (version && versions.length > 1) {
    throw new UserError(
      `channel ${name} of ${offer.name} has no version ${version}; see "keelson olm describe ${offer.name}"`,
    );
  }
  return options;
}

export async function completeRequest(
  client: KubeClient,
  given: OlmRequest,
  live?: LiveSubscription,
): Promise<OlmOptions> {
  const { namespace, watchNamespace } = given;
  const [group] = await client.list(OPERATOR_GROUP, { namespace });
  const targets = group?.spec?.targetNamespaces ?? group?.status?.namespaces?.filter(Boolean) ?? [];
  if (group && watchNamespace && targets.join() !== watchNamespace) {
    const watches = `${displayName(group)} watches ${targets.join(', ') || 'all namespaces'}`;
    throw new UserError(`${watches}, and OLM allows a namespace one; choose another --namespace`);
  }
  const request = { ...mergeWithLive(given, live), ...(group && { operatorGroup: false, watchNamespace: undefined }) };
  const { catalog } = request;
  // A catalog that is yet to be created cannot be asked.
  if (catalog && 'image' in catalog) return { ...request, catalog };
  const offer = await findPackage(client, request.package, namespace, catalog);
  return resolveInCatalog(request, offer, watchNamespace ? [watchNamespace] : targets);
}
