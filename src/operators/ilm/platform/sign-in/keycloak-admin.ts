import { HttpError, type HttpRequest, httpRequest, type HttpResponse } from '../../../../runtime/http';
import { keycloakUsername } from './administrator';
import { OIDC_CLIENT_ID } from '../names';
import { type ClientUrls, isWildcard, LIST_SEPARATOR, POST_LOGOUT_ATTRIBUTE, SUBJECT_SCOPE } from '../render/realm';
import type { PlatformSpec } from '../schema';

export interface KeycloakAccess {
  /** Such as `http://ilm-keycloak-service.ilm:8080/kc`. */
  readonly url: string;
  readonly realm: string;
  /** A user of the master realm. */
  readonly username: string;
  readonly password: string;
  readonly signal?: AbortSignal;
}

interface Client {
  readonly id: string;
  readonly clientId: string;
  readonly redirectUris?: string[];
  readonly webOrigins?: string[];
  readonly attributes?: Record<string, string>;
  readonly defaultClientScopes?: string[];
  readonly optionalClientScopes?: string[];
  readonly protocolMappers?: { readonly protocolMapper: string }[];
}

interface User {
  readonly id: string;
  readonly firstName?: string;
  readonly lastName?: string;
  readonly email?: string;
}

/** Keycloak does not accept what the spec says of the administrator. */
export class AdministratorRefused extends HttpError {}

const CALLBACK = /^https:\/\/[^/]+(?=\/api\/login\/oauth2\/code\/internal$)/;
/** Records which addresses are the operator's, so that those which people added are kept. */
const OWN_URLS_ATTRIBUTE = 'otilm.com/urls';
/** Records, in Keycloak's own database, the administrators that were created, so that a deleted one stays deleted. */
const ADMINISTRATORS_ATTRIBUTE = 'otilm.com/administrators';
const SUBJECT_MAPPER = 'oidc-sub-mapper';

function expectOk(response: HttpResponse, action: string): HttpResponse {
  if (!response.ok) throw new HttpError(`Keycloak answered HTTP ${response.status} when asked to ${action}`);
  return response;
}

/** The addresses that an operator gave the client: the recorded ones, or else those that a realm import would have. */
function earlierUrls({ attributes = {}, redirectUris = [] }: Client): string[] {
  const recorded = attributes[OWN_URLS_ATTRIBUTE];
  if (recorded) return recorded.split(LIST_SEPARATOR);
  const [callback, ...more] = redirectUris.filter((uri) => CALLBACK.test(uri));
  // If there are several, someone else added some, and ours cannot be identified.
  if (!callback || more.length > 0) return [];
  const origin = CALLBACK.exec(callback)![0];
  return [callback, origin, `${origin}/administrator/`];
}

function addressesOf({ redirectUris = [], webOrigins = [], attributes }: Client): string[][] {
  return [redirectUris, webOrigins, attributes?.[POST_LOGOUT_ATTRIBUTE]?.split(LIST_SEPARATOR) ?? []];
}

function administratorsOf({ attributes }: Client): string[] {
  return attributes?.[ADMINISTRATORS_ATTRIBUTE]?.split(LIST_SEPARATOR).map(decodeURIComponent) ?? [];
}

/** Keycloak lets nobody sign in whose profile lacks one of these. */
function profileOf(spec: PlatformSpec, user?: User): Required<Omit<User, 'id'>> {
  const { registerAdmin } = spec;
  const mailbox = keycloakUsername(spec).replace(/[^a-z0-9]+/g, '-');
  return {
    firstName: user?.firstName || registerAdmin?.name || 'First',
    lastName: user?.lastName || registerAdmin?.lastName || 'Administrator',
    email: user?.email || registerAdmin?.email || `${mailbox}@ilm.invalid`,
  };
}

function expectAccepted(response: HttpResponse, action: string): void {
  if (response.status === 409) throw new AdministratorRefused('another user has that email address');
  if (response.status === 400) {
    // The rest of the answer may quote a value.
    const fields = response.body.toString().match(/(?<="field":")\w+/g);
    const what = fields ? [...new Set(fields)].join(' or ') : 'password or profile';
    throw new AdministratorRefused(`the realm does not allow that ${what}`);
  }
  expectOk(response, action);
}

/** A session with Keycloak's admin API. Failures are HttpErrors, whose messages hold no address and no secret. */
export class KeycloakAdmin {
  private constructor(
    private readonly access: KeycloakAccess,
    private readonly token: string,
  ) {}

  /** A session lasts about a minute, so begin one for each pass that needs it. */
  static async signIn(access: KeycloakAccess): Promise<KeycloakAdmin> {
    const { url, username, password, signal } = access;
    const form = { grant_type: 'password', client_id: 'admin-cli', username, password };
    const response = await httpRequest(`${url}/realms/master/protocol/openid-connect/token`, {
      method: 'POST',
      form,
      signal,
    });
    const { access_token: token } = expectOk(response, 'sign its administrator in').json<{ access_token?: string }>();
    if (!token) throw new HttpError('Keycloak signed its administrator in, but sent no token');
    return new KeycloakAdmin(access, token);
  }

  /** The secret of the platform's client, or nothing while the realm is not imported. */
  async clientSecret(): Promise<string | undefined> {
    const client = await this.client();
    if (!client) return undefined;
    const response = await this.call(`/clients/${encodeURIComponent(client.id)}/client-secret`);
    const { value } = expectOk(response, 'show the client secret').json<{ value?: string }>();
    if (!value) throw new HttpError(`the client ${OIDC_CLIENT_ID} has no secret; turn its client authentication on`);
    return value;
  }

  /**
   * Removes wildcards from the client, and puts these addresses in place of the operator's earlier ones. Says whether
   * that changed anything.
   */
  async setClientUrls(urls: ClientUrls | undefined): Promise<boolean> {
    const client = await this.importedClient();
    const before = addressesOf(client);
    const wanted = urls ? [urls.redirect, urls.origin, urls.postLogout] : [];
    if (wanted.every((url, index) => before[index]!.includes(url)) && !before.flat().some(isWildcard)) return false;

    const earlier = urls ? earlierUrls(client) : [];
    const isKept = (url: string): boolean => Boolean(url) && !isWildcard(url) && !earlier.includes(url);
    const [redirectUris, webOrigins, postLogouts] = before.map((list, index) => [
      ...new Set([...wanted.slice(index, index + 1), ...list.filter(isKept)]),
    ]);
    const attributes = {
      ...client.attributes,
      [POST_LOGOUT_ATTRIBUTE]: postLogouts!.join(LIST_SEPARATOR),
      ...(urls && { [OWN_URLS_ATTRIBUTE]: wanted.join(LIST_SEPARATOR) }),
    };
    await this.updateClient({ ...client, redirectUris, webOrigins, attributes }, "change the client's redirect URIs");
    return true;
  }

  /** Makes the client's access tokens hold `sub`: by Keycloak's scope for it, or by a mapper in a realm without that. */
  async addSubjectClaim(): Promise<void> {
    const client = await this.importedClient();
    const hasMapper = client.protocolMappers?.some(({ protocolMapper }) => protocolMapper === SUBJECT_MAPPER);
    if (hasMapper || client.defaultClientScopes?.includes(SUBJECT_SCOPE)) return;

    const scopes = expectOk(await this.call('/client-scopes'), 'list the client scopes');
    const scope = scopes.json<{ id: string; name: string }[]>().find(({ name }) => name === SUBJECT_SCOPE);
    const path = `/clients/${encodeURIComponent(client.id)}`;
    const config = { 'access.token.claim': 'true', 'introspection.token.claim': 'true' };
    const json = { name: 'sub', protocol: 'openid-connect', protocolMapper: SUBJECT_MAPPER, config };
    // Keycloak ignores the request to make an optional scope a default one.
    const response =
      scope && !client.optionalClientScopes?.includes(SUBJECT_SCOPE)
        ? await this.call(`${path}/default-client-scopes/${encodeURIComponent(scope.id)}`, { method: 'PUT' })
        : await this.call(`${path}/protocol-mappers/models`, { method: 'POST', json });
    expectOk(response, 'add the claim sub');
  }

  /** Turns on the temporary lock-out after repeated wrong passwords, with the limits that the realm has. */
  async protectAgainstBruteForce(): Promise<void> {
    const realm = expectOk(await this.call(''), 'show the realm').json<{ bruteForceProtected?: boolean }>();
    if (realm.bruteForceProtected) return;
    const response = await this.call('', { method: 'PUT', json: { bruteForceProtected: true } });
    expectOk(response, 'turn brute-force protection on');
  }

  /** Whether the administrator exists, or once did. One who exists gets what the profile lacks, and nothing else. */
  async hasAdministrator(spec: PlatformSpec): Promise<boolean> {
    const username = keycloakUsername(spec);
    const found = await this.call(`/users?${new URLSearchParams({ username, exact: 'true' }).toString()}`);
    const [user] = expectOk(found, 'look for the administrator').json<User[]>();
    if (!user) return administratorsOf(await this.importedClient()).includes(username);
    if (!user.firstName || !user.lastName || !user.email) {
      const json = { ...user, ...profileOf(spec, user) };
      const response = await this.call(`/users/${encodeURIComponent(user.id)}`, { method: 'PUT', json });
      expectAccepted(response, "complete the administrator's profile");
    }
    return true;
  }

  async createAdministrator(spec: PlatformSpec, password: string): Promise<void> {
    const json = {
      username: keycloakUsername(spec),
      ...profileOf(spec),
      enabled: true,
      attributes: { groups: ['superadmin'] },
      credentials: [{ type: 'password', value: password, temporary: false }],
    };
    expectAccepted(await this.call('/users', { method: 'POST', json }), 'create the administrator');
  }

  async recordAdministrator(spec: PlatformSpec): Promise<void> {
    const client = await this.importedClient();
    const [recorded, username] = [administratorsOf(client), keycloakUsername(spec)];
    if (recorded.includes(username)) return;
    const names = [...recorded, username].map(encodeURIComponent).join(LIST_SEPARATOR);
    const attributes = { ...client.attributes, [ADMINISTRATORS_ATTRIBUTE]: names };
    await this.updateClient({ ...client, attributes }, 'record the administrator');
  }

  private async updateClient(json: Client, action: string): Promise<void> {
    expectOk(await this.call(`/clients/${encodeURIComponent(json.id)}`, { method: 'PUT', json }), action);
  }

  private async importedClient(): Promise<Client> {
    const client = await this.client();
    if (!client) throw new HttpError(`the realm has no client ${OIDC_CLIENT_ID} yet`);
    return client;
  }

  private async client(): Promise<Client | undefined> {
    const response = await this.call(`/clients?clientId=${OIDC_CLIENT_ID}`);
    if (response.status === 404) return undefined;
    const clients = expectOk(response, 'look for the client').json<Client[]>();
    return clients.find(({ clientId }) => clientId === OIDC_CLIENT_ID);
  }

  private call(path: string, request: HttpRequest = {}): Promise<HttpResponse> {
    const { url, realm, signal } = this.access;
    const headers = { authorization: `Bearer ${this.token}` };
    return httpRequest(`${url}/admin/realms/${encodeURIComponent(realm)}${path}`, { ...request, headers, signal });
  }
}
