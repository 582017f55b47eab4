import { isJsonObject } from '../../core/json';
import type { KubeObject } from '../../core/objects';
import type { JsonPatchOperation } from '../client';
import type { ApiError } from '../errors';

/**
 * The server can refuse a valid object in two cases. An apply merges with what others set, so a port that was
 * renumbered by hand ends up beside ours under the same name. And emptying a block of a custom resource leaves a null.
 * This patch replaces each list or block that the server named with our value. Where we have none it removes the
 * emptied block, since another manager's empty `tls: {}` outlives our fields in it.
 */
export function replacementsFor(refusal: ApiError, desired: KubeObject): JsonPatchOperation[] {
  const causes = refusal.details?.causes ?? [];
  const enclosing = causes.flatMap(({ field = '', reason }) => {
    if (field.includes('[')) return field.slice(0, field.indexOf('['));
    if (reason === 'FieldValueTypeInvalid') return field;
    return reason === 'FieldValueForbidden' ? field.slice(0, field.lastIndexOf('.')) : [];
  });
  const isEmptied = (name: string): boolean =>
    causes.some(({ field, reason }) => field === name && reason === 'FieldValueTypeInvalid');
  return [...new Set(enclosing)].flatMap((field): JsonPatchOperation[] => {
    const steps = field.split('.');
    const value = steps.reduce<unknown>((parent, step) => (isJsonObject(parent) ? parent[step] : undefined), desired);
    if (steps.length < 2 || steps[0] !== 'spec') return [];
    const path = `/${steps.join('/')}`;
    if (value) return [{ op: 'add', path, value }];
    return value === undefined && isEmptied(field) ? [{ op: 'remove', path }] : [];
  });
}
