import { isJsonObject } from '../../../core/json';
import { HttpError, httpRequest } from '../../../runtime/http';
import type { Attributes } from './auth-attributes';
import { endpointOf, registrationUrl } from './plan';
import type { Connector } from './schema';

export type Answer =
  | { readonly accepted: true; readonly uuid: string; readonly status?: string }
  /** `cause` holds no address and nothing from the platform's answer but its status code. */
  | { readonly accepted: false; readonly cause: string; readonly transient: boolean };

/** Registers Connectors. An unresponsive platform gets one call at a time, so that it occupies only one worker. */
export class Registrar {
  /** The origins whose last call got no response. */
  private readonly silent = new Map<string, 'idle' | 'being asked'>();

  /** For a Connector that has `spec.registration`. */
  async register(connector: Connector, authAttributes: Attributes, signal: AbortSignal): Promise<Answer> {
    const url = registrationUrl(connector.spec.registration!.platformUrl);
    if (!url) return { accepted: false, cause: 'platformUrl is not an http or https address', transient: false };
    if (this.silent.get(url.origin) === 'being asked') {
      return { accepted: false, cause: 'the platform has not answered earlier calls', transient: true };
    }
    if (this.silent.has(url.origin)) this.silent.set(url.origin, 'being asked');
    try {
      const response = await httpRequest(url, { method: 'POST', json: requestFor(connector, authAttributes), signal });
      this.silent.delete(url.origin);
      const code = response.status;
      if (response.ok) return readAcceptance(response.json());
      const transient = code >= 500 || code === 408 || code === 429;
      return { accepted: false, cause: `the platform answered with HTTP ${code}`, transient };
    } catch (error) {
      this.silent.set(url.origin, 'idle');
      if (error instanceof HttpError) return { accepted: false, cause: error.message, transient: true };
      throw error;
    }
  }
}

function requestFor(connector: Connector, authAttributes: Attributes): object {
  const { name, authType, customAttributes } = connector.spec.registration!;
  return {
    name,
    version: 'v2',
    url: endpointOf(connector),
    authType,
    authAttributes: authAttributes.length ? authAttributes : null,
    customAttributes: customAttributes?.length ? customAttributes : null,
  };
}

function readAcceptance(body: unknown): Answer {
  const { uuid, status } = isJsonObject(body) ? body : {};
  if (typeof uuid !== 'string' || !uuid) return { accepted: false, cause: 'the answer has no uuid', transient: false };
  return { accepted: true, uuid, status: typeof status === 'string' ? status : undefined };
}

/** Waiting as long as the failure has lasted doubles the delay each time, also across restarts. */
export function retryDelayMs(failingSince: string, now: Date): number {
  return Math.min(Math.max(now.getTime() - Date.parse(failingSince), 5_000), 300_000);
}
