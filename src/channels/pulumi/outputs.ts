import type { ServedResource } from '../../environment/graph/types';
import { resourceName } from './kubernetes-object';

/** By the kind's plural, then by `namespace/name`: `platforms["ilm/ilm"].url`. */
export type StackOutputs = Record<string, Record<string, Record<string, unknown>>>;

export function stackOutputs(resources: readonly ServedResource[]): StackOutputs {
  const outputs: StackOutputs = {};
  for (const { kind, resource } of resources) {
    if (kind.outputs) (outputs[kind.type.plural] ??= {})[resourceName(resource)] = kind.outputs(resource);
  }
  return outputs;
}
