import { sha256Of } from '../../../core/digest';
import { comparable, driftedFields } from '../../../kube/ssa/drift';
import { canonicalJson, isJsonObject, mergePatch } from '../../../core/json';
import { type AnyObject, identityOf, type KubeObject } from '../../../core/objects';
import type { Installer } from './installer';
import type { NebuaAddon } from './schema';

/**
 * Whoever changes or removes a field takes it from its manager. So while this digest of the manager's fields stays the
 * same, nothing has drifted, and no request is needed to know that. It is made of names, never of values.
 */
export function ownershipOf({ metadata }: KubeObject, manager: string): string | undefined {
  const entry = metadata.managedFields?.find((each) => each.manager === manager && each.operation === 'Apply');
  return entry && digestOf(entry.fieldsV1);
}

function digestOf(value: unknown): string {
  return sha256Of(canonicalJson(value)).slice(0, 16);
}

/** Caches an add-on's dry runs, so that a field that another manager has taken does not cost a request at every poll. */
export class DryRuns {
  private readonly latest = new Map<string, { inputs: string; fields: string[] }>();

  async driftedFields(installer: Installer, desired: AnyObject, live: AnyObject): Promise<string[]> {
    const inputs = digestOf([desired, comparable(live)]);
    const known = this.latest.get(identityOf(desired));
    if (known?.inputs === inputs) return known.fields;
    const fields = driftedFields(live, await installer.apply(desired, { dryRun: true }));
    this.latest.set(identityOf(desired), { inputs, fields });
    return fields;
  }
}

/** Gives the ignored fields their live values, so that applying the object leaves them as they are. */
export function withIgnoredFields(desired: AnyObject, live: AnyObject, { spec }: NebuaAddon): AnyObject {
  const ignored = (spec.drift.ignore ?? []).filter(
    ({ kind, name = desired.metadata.name }) => kind === desired.kind && name === desired.metadata.name,
  );
  return ignored.reduce((object, { path }) => {
    const valueIn = (root: unknown): unknown =>
      path.reduce((at, key) => (isJsonObject(at) ? at[key] : undefined), root);
    const setTo = (value: unknown): unknown => path.reduceRight((inner, key) => ({ [key]: inner }), value);
    if (valueIn(object) === undefined) return object;
    return mergePatch(mergePatch(object, setTo(null)), setTo(valueIn(live))) as AnyObject;
  }, desired);
}
