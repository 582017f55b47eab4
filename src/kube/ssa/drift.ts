import { JOB } from '../../core/builtin-types';
import { canonicalJson, type FieldPath, formatPath, isJsonObject } from '../../core/json';
import { isOfType, type KubeObject } from '../../core/objects';

/**
 * The fields that an apply would change. `applied` is the answer to its dry run, so that the server's defaults and
 * respellings are on both sides. Only paths are given, since a value may be secret.
 */
export function driftedFields(live: KubeObject, applied: KubeObject): string[] {
  return differences(comparable(live), comparable(applied), []).map(formatPath);
}

/** The object without the fields that the server manages. */
export function comparable(object: KubeObject): KubeObject {
  const { status: _status, metadata, ...content } = object as KubeObject & { status?: unknown };
  const { name, namespace, labels, annotations } = metadata;
  return { ...content, metadata: { name, namespace, labels, annotations } };
}

function differences(a: unknown, b: unknown, path: FieldPath): FieldPath[] {
  if (isJsonObject(a) && isJsonObject(b)) {
    return Object.keys({ ...a, ...b }).flatMap((key) => differences(a[key], b[key], [...path, key]));
  }
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) {
    return a.flatMap((item, index) => differences(item, b[index], [...path, index]));
  }
  return canonicalJson(a) === canonicalJson(b) ? [] : [path];
}

/**
 * Whether the object deletes itself, so that its absence is not drift. Restoring such a Job would rerun it endlessly.
 */
export function removesItself(object: KubeObject): boolean {
  return isOfType(object, JOB) && object.spec?.ttlSecondsAfterFinished !== undefined;
}
