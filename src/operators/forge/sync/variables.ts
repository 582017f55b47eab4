import { messageOf, UserError } from '../../../core/errors';
import { type FieldPath, isJsonObject, type JsonObject } from '../../../core/json';
import type { FieldProblem } from '../../../definition/kind';
import { parseDocuments } from '../../../yaml/parse';
import { parseExact, stringifyExact } from '../backend/exact-json';
import { rulesFor } from '../backend/variables-syntax';
import { ENCRYPTED, Opaque, sameJson } from './fields';

/** Reads variables as Forge would. Write the result with `stringifyExact`. */
export function parseVariables(text = ''): JsonObject {
  const [variables = {}, ...more] = parseDocuments({ name: 'the text', text }, rulesFor(text)).filter(
    (document) => document !== null,
  );
  // The round trip turns numbers that are keys into plain text.
  if (isJsonObject(variables) && more.length === 0) return parseExact(stringifyExact(variables)) as JsonObject;
  throw new UserError('must be one YAML or JSON mapping of variables');
}

export function checkVariables(text: string | undefined, path: FieldPath): FieldProblem[] {
  try {
    parseVariables(text);
    return [];
  } catch (error) {
    return [{ path, message: messageOf(error) }];
  }
}

/**
 * The `extra_data` of a schedule or node. It is sent as an object, and may read back as the text that someone else
 * sent. Survey passwords in it cannot be read, so they count as held until the spec is edited.
 */
export function extraData(text: string | undefined, edited: boolean): Opaque {
  const wanted = parseVariables(text);
  return new Opaque(wanted, ({ extra_data: data }) => {
    const held = typeof data === 'string' && checkVariables(data, []).length === 0 ? parseVariables(data) : data;
    if (!isJsonObject(held)) return false;
    const readable = Object.entries(held).map(([key, value]) => [
      key,
      value === ENCRYPTED && !edited ? (wanted[key] ?? value) : value,
    ]);
    return sameJson(wanted, Object.fromEntries(readable));
  });
}
