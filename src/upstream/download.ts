import { messageOf, UserError } from '../core/errors';
import { MAX_FILE_BYTES } from '../yaml/parse';

const IDLE_TIMEOUT_MS = 60_000;

/** Gets a file, following redirects, through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY choose. */
export async function download(url: string, advice: string, maxBytes: number = MAX_FILE_BYTES): Promise<Buffer> {
  // Most runs download nothing, so they do not pay for loading this.
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  let dispatcher;
  try {
    dispatcher = new EnvHttpProxyAgent({
      headersTimeout: IDLE_TIMEOUT_MS,
      bodyTimeout: IDLE_TIMEOUT_MS,
      maxResponseSize: maxBytes,
    });
    const response = await fetch(url, { dispatcher });
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw new UserError(`cannot download ${url}: ${messageOf(rootCause(error))}. ${advice}`);
  } finally {
    await dispatcher?.destroy();
  }
}

function rootCause(error: unknown): unknown {
  const { cause, errors } = error as Partial<AggregateError>;
  const inner: unknown = cause ?? errors?.[0];
  return inner ? rootCause(inner) : error;
}
