import { type ForgeApi, type Part, partsPath, type Row } from '../backend/api';
import { changes, type Fields } from './fields';

/** One sub-list: the ids that it holds and the ids that it should. */
export interface Links {
  readonly path: string;
  readonly held: readonly number[];
  readonly wanted: readonly number[];
}

/**
 * Removes every surplus link, from all the lists, before it adds any. From then on each step is a subset of the
 * target, so Forge's rules on cycles and conflicting links cannot refuse one.
 */
export async function syncLinks(api: ForgeApi, lists: readonly Links[]): Promise<void> {
  for (const { path, held, wanted } of lists) {
    for (const id of without(held, wanted)) await api.unlink(path, id);
  }
  for (const { path, held, wanted } of lists) {
    for (const id of without(wanted, held)) await api.link(path, id);
  }
}

function without(ids: readonly number[], others: readonly number[]): number[] {
  const excluded = new Set(others);
  return [...new Set(ids)].filter((id) => !excluded.has(id));
}

export async function partsByKey(api: ForgeApi, part: Part, parentId: number): Promise<Map<string, Row>> {
  return new Map((await api.parts(part, parentId)).map((row) => [String(row[part.key]), row]));
}

/** Creates or updates the wanted parts, and returns each by its key. */
export async function upsertParts(
  api: ForgeApi,
  part: Part,
  parentId: number,
  { held, wanted }: { held: ReadonlyMap<string, Row>; wanted: ReadonlyMap<string, Fields> },
): Promise<Map<string, Row>> {
  const rows = new Map<string, Row>();
  for (const [key, fields] of wanted) {
    const row = held.get(key);
    rows.set(
      key,
      row
        ? await updateIfChanged(api, part.collection, row, fields)
        : await api.create(partsPath(part, parentId), changes({ [part.key]: key, ...fields })),
    );
  }
  return rows;
}

export function surplusParts(held: ReadonlyMap<string, Row>, wanted: ReadonlyMap<string, unknown>): Row[] {
  return [...held].filter(([key]) => !wanted.has(key)).map(([, row]) => row);
}

export async function updateIfChanged(api: ForgeApi, collection: string, row: Row, fields: Fields): Promise<Row> {
  const body = changes(fields, row);
  return Object.keys(body).length > 0 ? api.update(collection, row.id, body) : row;
}
