import http, { type IncomingHttpHeaders } from 'node:http';
import https from 'node:https';
import { UserError } from '../core/errors';

export interface HttpRequest {
  /** `GET` when omitted. */
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** The body, as one of these two. */
  readonly json?: unknown;
  readonly form?: Readonly<Record<string, string>>;
  /** Writes `json` in place of `JSON.stringify`. */
  readonly stringify?: (json: unknown) => string;
  /** For the whole exchange; 30 s when omitted. */
  readonly timeoutMs?: number;
  /** The largest answer that is read; 8 MiB when omitted. */
  readonly maxBytes?: number;
  /** Trusted in place of the system's authorities. */
  readonly ca?: string;
  readonly insecure?: boolean;
  /** A pool of connections of the caller's own. */
  readonly agent?: http.Agent;
  readonly signal?: AbortSignal;
}

export interface HttpResponse {
  readonly status: number;
  /** Whether the status is 2xx. A redirect is not followed, and is not success. */
  readonly ok: boolean;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
  json<T>(): T;
}

/** No usable answer came. The message holds no address, credential or content, so it may go into a status. */
export class HttpError extends UserError {
  override name = 'HttpError';
}

/**
 * Makes one request to a server outside the Kubernetes API. It returns any HTTP status, and throws only when no usable
 * response arrives.
 */
export async function httpRequest(url: string | URL, request: HttpRequest = {}): Promise<HttpResponse> {
  const { timeoutMs = 30_000, maxBytes = 8 * 2 ** 20 } = request;
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const outgoing = send(new URL(url), request).on('error', reject);
      const giveUp = (why: string): void => {
        reject(new HttpError(why));
        outgoing.destroy();
      };
      timer = setTimeout(giveUp, timeoutMs, `no answer within ${timeoutMs / 1000} s`);
      outgoing.on('response', (response) => {
        const chunks: Buffer[] = [];
        let size = 0;
        response.on('data', (chunk: Buffer) => {
          size += chunk.length;
          if (size > maxBytes) giveUp(`the answer is larger than ${maxBytes} bytes`);
          else chunks.push(chunk);
        });
        response.on('error', reject).on('end', () => resolve(answer(response, Buffer.concat(chunks))));
      });
    });
  } catch (error) {
    if (error instanceof HttpError) throw error;
    throw new HttpError(`the request failed (${(error as NodeJS.ErrnoException).code ?? 'unknown cause'})`);
  } finally {
    clearTimeout(timer);
  }
}

function send(url: URL, request: HttpRequest): http.ClientRequest {
  const { method, headers, json, form, stringify = JSON.stringify, ca, insecure, agent, signal } = request;
  const body = form ? new URLSearchParams(form).toString() : stringify(json);
  const content = body !== undefined && {
    'content-type': form ? 'application/x-www-form-urlencoded' : 'application/json',
    'content-length': Buffer.byteLength(body),
  };
  const options = { method, headers: { ...content, ...headers }, ca, rejectUnauthorized: !insecure, agent, signal };
  return (url.protocol === 'https:' ? https : http).request(url, options).end(body);
}

function answer({ statusCode: status = 0, headers }: http.IncomingMessage, body: Buffer): HttpResponse {
  const json = <T>(): T => {
    try {
      return JSON.parse(body.toString()) as T;
    } catch {
      // The parser's own message quotes the text.
      throw new HttpError(`the answer (HTTP ${status}) is not JSON`);
    }
  };
  return { status, ok: status >= 200 && status < 300, headers, body, json };
}
