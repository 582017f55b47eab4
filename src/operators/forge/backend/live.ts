import { isJsonObject, type JsonObject } from '../../../core/json';
import { type Collection, type Filter, type ForgeApi, type Part, partsPath, type Row } from './api';
import type { ForgeClient } from './client';
import { ForgeError, hasStatus } from './errors';

const PAGE_SIZE = '200';

interface Page {
  next: string | null;
  results?: Row[];
}

/** The backend as it is now: every call is a request. */
export class LiveApi implements ForgeApi {
  constructor(private readonly client: ForgeClient) {}

  get(collection: Collection, id: number): Promise<Row | undefined> {
    return this.read<Row>(`${collection}/${id}/`).catch(ignoreMissing);
  }

  find(collection: string, filter: Filter): Promise<Row[]> {
    return this.list(`${collection}/`, filter);
  }

  parts(part: Part, parentId: number): Promise<Row[]> {
    return this.list(partsPath(part, parentId));
  }

  async list(path: string, filter: Filter = {}): Promise<Row[]> {
    // Pages are offsets, so a concurrent write can repeat a row.
    const rows = new Map<number, Row>();
    for (let page = 1; ; page++) {
      const query = new URLSearchParams({ ...filter, order_by: 'id', page_size: PAGE_SIZE, page: String(page) });
      const { next, results } = await this.read<Page>(`${path}?${query}`);
      if (!results) throw new ForgeError(`${this.client.base} did not answer ${path} with a list. Check the URL.`);
      for (const row of results) rows.set(row.id, slim(row));
      if (!next) return [...rows.values()];
    }
  }

  read<T>(path: string): Promise<T> {
    return this.client.request('GET', path);
  }

  create(path: string, fields: JsonObject): Promise<Row> {
    return this.client.request('POST', path, fields);
  }

  update(collection: string, id: number, fields: JsonObject): Promise<Row> {
    return this.client.request('PATCH', `${collection}/${id}/`, fields);
  }

  async remove(collection: string, id: number): Promise<void> {
    await this.client.request('DELETE', `${collection}/${id}/`).catch(ignoreMissing);
  }

  link(path: string, id: number): Promise<void> {
    return this.client.request('POST', path, { id });
  }

  unlink(path: string, id: number): Promise<void> {
    return this.client.request('POST', path, { id, disassociate: true });
  }
}

function ignoreMissing(error: unknown): undefined {
  if (!hasStatus(error, 404)) throw error;
}

/** Drops the links and summaries, which are most of a row's size, except a template's credentials and a node's template. */
function slim({ related, summary_fields: summary, ...row }: Row): Row {
  const { credentials, unified_job_template } = isJsonObject(summary) ? summary : ({} as JsonObject);
  return credentials || unified_job_template ? { ...row, summary_fields: { credentials, unified_job_template } } : row;
}
