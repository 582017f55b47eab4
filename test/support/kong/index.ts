import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request as plainRequest } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { eventually } from '../../../src/testing/eventually';
import { freePort, Server } from '../../../src/testing/process';
import { parseDocuments } from '../../../src/yaml/parse';
import { containerOf, envOf, find } from '../ilm/platforms';

/** Kong is not to be had, so Debian's nginx runs a Platform's routes, Lua and log format as Kong would. */

export function kongConfigOf(objects: readonly any[]): any {
  const config = find(objects, 'ConfigMap', 'global-configmap').data['kong.yml'];
  return parseDocuments({ name: 'kong.yml', text: config })[0];
}

function lua(value: any): string {
  if (typeof value === 'string') return `[====[${value}]====]`;
  if (typeof value !== 'object') return String(value ?? 'nil');
  const field = ([key, inner]: [string, any]) => (Array.isArray(value) ? '' : `["${key}"] = `) + lua(inner);
  return `{ ${Object.entries(value).map(field).join(', ')} }`;
}

const pluginOf = (owner: any, name: string) => owner.plugins?.find((plugin: any) => plugin.name === name)?.config;
const geo = (source: string, name: string, ranges: string[]) =>
  `geo $${source} $${name} { default 0; ${ranges.map((range) => `${range} 1;`).join(' ')} }`;

function nginxFiles(objects: readonly any[], listen: string, portOf: (service: string) => number) {
  const config = kongConfigOf(objects);
  const env = envOf(containerOf(objects, 'api-gateway'));
  const all = config.services.flatMap((service: any) => service.routes.map((route: any) => ({ service, route })));
  const used = [config, ...config.services, ...all.map(({ route }: any) => route)].flatMap(
    ({ plugins = [] }) => plugins,
  );
  // Kong does not start with a plugin that it was not told to load.
  expect(env.KONG_PLUGINS.split(',')).toEqual(expect.arrayContaining(used.map(({ name }: any) => name)));

  const allowLists = all.map(({ route }: any) => pluginOf(route, 'ip-restriction')?.allow);
  const routes = all.flatMap(({ service, route }: any, index: number) =>
    route.paths.map((prefix: string) => ({
      prefix,
      strip: route.strip_path,
      base: service.path ?? '',
      upstream: `127.0.0.1:${portOf(service.name)}`,
      access: pluginOf(service, 'post-function')?.access ?? [],
      allowed: allowLists[index] && `allowed_${index}`,
    })),
  );
  routes.sort((a: any, b: any) => b.prefix.length - a.prefix.length);
  const fileLog = pluginOf(config, 'file-log');
  const trusted = env.KONG_TRUSTED_IPS?.split(',') ?? [];
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
  return {
    'config.lua': `return ${lua({ routes, log: fileLog && (fileLog.custom_fields_by_lua ?? {}) })}`,
    'nginx.conf': `
      load_module /usr/lib/nginx/modules/ndk_http_module.so;
      load_module /usr/lib/nginx/modules/ngx_http_lua_module.so;
      daemon off; master_process off; pid nginx.pid; error_log stderr ${env.KONG_LOG_LEVEL};
      events {}
      http {
        ${temporary.join(' ')}
        lua_package_path "\${prefix}?.lua;${__dirname}/?.lua;;";
        underscores_in_headers on;
        log_format ${env.KONG_NGINX_HTTP_LOG_FORMAT};
        access_log access.log ${env.KONG_PROXY_ACCESS_LOG.split(' ')[1]};
        ${geo('realip_remote_addr', 'trusted', trusted)}
        ${allowLists.map((ranges: any, index: number) => (ranges ? geo('remote_addr', `allowed_${index}`, ranges) : '')).join('\n')}
        server {
          listen ${listen};
          real_ip_header ${env.KONG_REAL_IP_HEADER ?? 'X-Real-IP'};
          ${trusted.map((range: string) => `set_real_ip_from ${range};`).join(' ')}
          location / {
            set $upstream ''; set $upstream_uri ''; set $upstream_x_forwarded_for ''; set $upstream_x_forwarded_proto '';
            access_by_lua_block { require("runloop").access(require("config").routes, ngx.var.trusted == "1") }
            log_by_lua_block { local fields = require("config").log if fields then require("runloop").log(fields) end }
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $upstream_x_forwarded_for;
            proxy_set_header X-Forwarded-Proto $upstream_x_forwarded_proto;
            proxy_set_header X-Real-IP $remote_addr;
            proxy_pass http://$upstream$upstream_uri;
          }
        }
      }`,
  };
}

export interface Kong {
  readonly port: number;
  /** Its request, error and access logs. */
  logs(): string;
  stop(): Promise<void>;
}

/** `objects` hold the gateway's ConfigMap and workload. `portOf` gives the loopback port of each of Kong's services. */
export async function runKong(
  objects: readonly any[],
  portOf: (service: string) => number,
  address: { host?: string; port?: number } = {},
): Promise<Kong> {
  const { host = '127.0.0.1', port = await freePort() } = address;
  const folder = mkdtempSync(join(tmpdir(), 'keelson-kong-'));
  for (const [name, content] of Object.entries(nginxFiles(objects, `${host}:${port}`, portOf))) {
    writeFileSync(join(folder, name), content);
  }
  const server = new Server('nginx', ['-p', `${folder}/`, '-c', 'nginx.conf', '-e', 'stderr']);
  await server.untilReady((signal) => eventually(() => send({ host, port, path: '/' }), { signal, timeoutMs: 60_000 }));
  return {
    port,
    logs: () => server.log + readFileSync(join(folder, 'access.log'), 'utf8'),
    async stop() {
      await server.stop();
      rmSync(folder, { recursive: true });
    },
  };
}

/** One request, over TLS where a `servername` is given. Unlike fetch, it sends the path as it is spelt. */
export async function send(options: Record<string, any>) {
  const request = (options.servername ? tlsRequest : plainRequest)({ host: '127.0.0.1', agent: false, ...options });
  const [response] = await once(request.end(), 'response');
  const body = await text(response);
  const echoed = response.headers['content-type'] === 'application/x-echo' ? JSON.parse(body) : undefined;
  return { status: response.statusCode as number, headers: response.headers, echoed };
}

/** A server that answers with the path and headers that it got. */
export async function runEcho(): Promise<{ port: number; stop(): void }> {
  const server = createServer(({ url, headers }, response) => {
    response.writeHead(200, { 'content-type': 'application/x-echo', 'set-cookie': 'SESSION=from-the-server' });
    response.end(JSON.stringify({ url, headers }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: (server.address() as any).port, stop: () => void server.close() };
}

/** The DER of the certificate that core finds in a header: it form-decodes it, and then wants strict base64. */
export function certificateCoreReads(header: string): Buffer {
  const base64 = decodeURIComponent(header.replaceAll('+', ' ')).replace(
    /-----(BEGIN|END) CERTIFICATE-----|[\r\n]/g,
    '',
  );
  expect(base64).toMatch(/^[A-Za-z0-9+/]+={0,2}$/);
  return Buffer.from(base64, 'base64');
}
