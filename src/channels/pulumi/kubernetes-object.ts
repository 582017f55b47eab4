import { getVersion } from '@pulumi/kubernetes/utilities';
import { CustomResource, type CustomResourceOptions, secret } from '@pulumi/pulumi';
import { PULUMI_MANAGER } from '../../cluster/install/holder';
import { SECRET } from '../../core/builtin-types';
import { type AnyObject, groupOf, isOfType, type KubeObject } from '../../core/objects';

/** Keelson waits for these kinds itself, or need not wait. The provider's wait would block the rest of the unit. */
const NOT_AWAITED = new Set(['Deployment', 'StatefulSet', 'DaemonSet', 'Service', 'Ingress', 'PersistentVolumeClaim']);

const SECRET_FIELDS = ['data', 'stringData'];

/**
 * One Kubernetes object of any kind, as one Pulumi resource. Its type and name come from the object alone and it has
 * no parent, so moving it to another unit replaces nothing. Users' state depends on both: they never change.
 */
export class KubernetesObject extends CustomResource {
  constructor(object: AnyObject, apiVersions: readonly string[], options: CustomResourceOptions) {
    const { apiVersion, kind, metadata } = object;
    const secretFields = isOfType(object, SECRET) ? SECRET_FIELDS : [];
    const annotations = {
      // The provider's own manager has a random name, with which a later stack could not change a retained object.
      'pulumi.com/patchFieldManager': PULUMI_MANAGER,
      ...(NOT_AWAITED.has(kind) && { 'pulumi.com/skipAwait': 'true' }),
      ...metadata.annotations,
    };
    const inputs = Object.entries({ ...object, metadata: { ...metadata, annotations } }).map(
      ([field, value]) => [field, secretFields.includes(field) ? secret(value) : value] as const,
    );
    const otherVersions = apiVersions.filter((other) => other !== apiVersion && groupOf(other) === groupOf(apiVersion));
    super(typeToken(apiVersion, kind), resourceName(object), Object.fromEntries(inputs), {
      version: getVersion(),
      additionalSecretOutputs: secretFields,
      // Under another apiVersion it is the same object, so Pulumi must update it and not delete the old resource.
      aliases: otherVersions.map((other) => ({ type: typeToken(other, kind) })),
      // A replacement has the same name, so deleting the old one afterwards would delete the replacement.
      deleteBeforeReplace: true,
      ...options,
    });
  }
}

function typeToken(apiVersion: string, kind: string): string {
  return `kubernetes:${groupOf(apiVersion) ? apiVersion : `core/${apiVersion}`}:${kind}`;
}

export function resourceName({ metadata: { namespace, name } }: KubeObject): string {
  return namespace ? `${namespace}/${name}` : name;
}
