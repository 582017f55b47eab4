import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

export const KEYCLOAK_ADMIN = { username: 'temp-admin', password: 'initial&password' };

/** The variables with which an operator finds Services on loopback, by a part of their host names. */
export function redirectServices(ports: Record<string, number>): Record<string, string> {
  return {
    NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, 'redirect-services.js'))}`,
    KEELSON_TEST_SERVICES: JSON.stringify(ports),
  };
}

interface Realm {
  client: any;
  clientSecret: string;
  users: any[];
  bruteForceProtected?: boolean;
  /** Answers every request with this status. */
  failWith?: number;
}

/** The few admin calls that the operator makes, for the Keycloak of any namespace. */
export class KeycloakDouble {
  private readonly realms = new Map<string, Realm>();
  private readonly server = createServer(async (request, response) => {
    const [status, body] = this.answer(request, await text(request));
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });

  static async start(): Promise<KeycloakDouble> {
    const double = new KeycloakDouble();
    await once(double.server.listen(0, '127.0.0.1'), 'listening');
    return double;
  }

  /** For `redirectServices`. */
  get service(): Record<string, number> {
    return { '-keycloak-service.': (this.server.address() as AddressInfo).port };
  }

  realm(namespace: string): Realm {
    const fresh = { client: { id: 'id', clientId: 'ilm' }, clientSecret: `client-secret-of-${namespace}`, users: [] };
    if (!this.realms.has(namespace)) this.realms.set(namespace, fresh);
    return this.realms.get(namespace)!;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private answer({ method, url, headers }: IncomingMessage, body: string): [number, unknown?] {
    const { hostname, pathname, searchParams } = new URL(`http://${headers.host}${url}`);
    const realm = this.realm(hostname.split('.')[1]!);
    if (realm.failWith) return [realm.failWith];
    if (pathname === '/kc/realms/master/protocol/openid-connect/token') {
      return new URLSearchParams(body).get('password') === KEYCLOAK_ADMIN.password
        ? [200, { access_token: 't' }]
        : [401];
    }
    if (headers.authorization !== 'Bearer t') return [401];
    switch (`${method} ${pathname.replace(/^\/kc\/admin\/realms\/[^/]+/, '')}`) {
      case 'GET ':
        return [200, { bruteForceProtected: realm.bruteForceProtected }];
      case 'PUT ':
        realm.bruteForceProtected = JSON.parse(body).bruteForceProtected;
        return [204];
      case 'GET /client-scopes':
        return [200, [{ id: 'basic-id', name: 'basic' }]];
      case 'PUT /clients/id/default-client-scopes/basic-id':
        realm.client.defaultClientScopes = ['basic'];
        return [204];
      case 'GET /clients':
        return [200, [realm.client]];
      case 'PUT /clients/id':
        realm.client = JSON.parse(body);
        return [204];
      case 'GET /clients/id/client-secret':
        return [200, { value: realm.clientSecret }];
      case 'GET /users':
        return [200, realm.users.filter(({ username }) => username === searchParams.get('username'))];
      case 'POST /users':
        realm.users.push(JSON.parse(body));
        return [201];
      default:
        return [404];
    }
  }
}
