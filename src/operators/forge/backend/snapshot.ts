import type { Collection, Filter, ForgeApi, Part, Row } from './api';
import type { LiveApi } from './live';

/** Keeps a filter on parents well inside the 4 kB that servers allow a request line. */
const PARENTS_PER_LIST = 200;

/**
 * A read-only view of the backend from one round of paged lists. Each collection is listed once, on first use. Writes
 * are rejected, so that no change is based on stale data.
 */
export class Snapshot implements ForgeApi {
  private readonly lists = new Map<string, Promise<Row[]>>();
  private readonly documents = new Map<string, Promise<unknown>>();
  private readonly indexes = new Map<string, Map<string, Row[]>>();

  constructor(
    private readonly live: LiveApi,
    /** The ids that resources hold. Hosts, groups and nodes are listed for these parents alone. */
    private readonly managedIds: (collection: Collection) => number[],
  ) {}

  async get(collection: Collection, id: number): Promise<Row | undefined> {
    return (await this.find(collection, { id: String(id) }))[0];
  }

  find(collection: string, filter: Filter): Promise<Row[]> {
    // Users are looked up only to be added to a team, and there may be a whole directory of them.
    if (collection === 'users') return refuse();
    return this.select(collection, filter, () => this.live.list(`${collection}/`));
  }

  parts(part: Part, parentId: number): Promise<Row[]> {
    return this.select(part.collection, { [part.parentField]: String(parentId) }, () => this.listParts(part));
  }

  list(path: string): Promise<Row[]> {
    return remember(this.lists, path, () => this.live.list(path));
  }

  read<T>(path: string): Promise<T> {
    return remember(this.documents, path, () => this.live.read(path)) as Promise<T>;
  }

  readonly create = refuse;
  readonly update = refuse;
  readonly remove = refuse;
  readonly link = refuse;
  readonly unlink = refuse;

  private async select(collection: string, filter: Filter, load: () => Promise<Row[]>): Promise<Row[]> {
    const rows = await remember(this.lists, collection, load);
    const fields = Object.keys(filter);
    const keyOf = (values: Readonly<Record<string, unknown>>): string =>
      JSON.stringify(fields.map((field) => String(values[field])));
    const index = remember(this.indexes, `${collection}?${fields.join('&')}`, () => {
      const byKey = new Map<string, Row[]>();
      for (const row of rows) remember(byKey, keyOf(row), () => []).push(row);
      return byKey;
    });
    return index.get(keyOf(filter)) ?? [];
  }

  private async listParts({ collection, parent, parentField }: Part): Promise<Row[]> {
    const ids = this.managedIds(parent);
    const lists: Row[][] = [];
    for (let start = 0; start < ids.length; start += PARENTS_PER_LIST) {
      const parents = ids.slice(start, start + PARENTS_PER_LIST).join(',');
      lists.push(await this.live.list(`${collection}/`, { [`${parentField}__in`]: parents }));
    }
    return lists.flat();
  }
}

function refuse(): Promise<never> {
  return Promise.reject(new Error('the object differs from the snapshot, which cannot be changed'));
}

function remember<T>(map: Map<string, T>, key: string, make: () => T): T {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}
