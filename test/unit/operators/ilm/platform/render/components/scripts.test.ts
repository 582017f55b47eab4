import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { run } from '../../../../../../../src/testing/process';
import { tool } from '../../../../../../../src/tools/tools';
import { describeWith } from '../../../../../../support/needs';
import * as given from '../../../../../../support/ilm/platforms';
import { scratch } from '../../../../../../support/scratch';

const AWKWARD = `O'Brien "Žofie" $(touch pwned) \`id\` $HOME $$ \\n %s & ;\nJSON\n`;

const objectsWith = (...patches: object[]) =>
  given.preview(
    given.platformWith(given.MANAGED_KEYCLOAK, given.EDGE, given.GENERATED_ADMIN, given.PROXIES, ...patches),
  );

/**
 * Runs a script with every address that curl is given leading to one loopback server, and with `sleep` taking no time.
 * The server answers with each of `statuses` in turn.
 */
async function runScript(script: string, env: Record<string, string>, statuses: number[]) {
  const requests: { line: string; apiKey?: unknown; body: any }[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const line = `${request.method} ${request.headers.host}${request.url}`;
    requests.push({ line, apiKey: request.headers['x-api-key'], body: JSON.parse(body) });
    const status = statuses[Math.min(requests.length, statuses.length) - 1]!;
    return status === 0 ? request.socket.destroy() : response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const curlrc = `connect-to = "::127.0.0.1:${(server.address() as AddressInfo).port}"\nnoproxy = "*"\n`;
  const cwd = scratch({ '.curlrc': curlrc, sleep: '#!/bin/sh\n' });
  chmodSync(join(cwd, 'sleep'), 0o755);
  try {
    const settings = { CURL_HOME: cwd, PATH: `${cwd}:${process.env.PATH}`, KUBERNETES_SERVICE_HOST: undefined };
    return { ...(await run('sh', ['-c', script], { cwd, env: { ...settings, ...env } })), requests };
  } finally {
    server.close();
  }
}

describe('the init containers', () => {
  const queueArguments = [{ name: 'x-note', value: { text: AWKWARD, kept: '${HOSTNAME}' } }];
  const objects = objectsWith({ core: { workloadType: 'StatefulSet' }, provisioning: { deploy: { queueArguments } } });
  const init = (name: string) => given.containerOf(objects, 'core', name);
  const queue = init('provision-instance-queue');
  const env = { ...given.envOf(queue), POD_NAME: 'core-0', PROVISIONING_API_KEY: `k'e"y $(x)` };

  test("create the pod's queue, trying again after passing failures", async () => {
    const { code, requests } = await runScript(queue.command[2], env, [0, 429, 503, 201]);
    expect([code, requests.length]).toEqual([0, 4]);
    expect(requests[3]).toEqual({
      line: 'POST provisioning-rabbitmq:8077/api/v1/queues',
      apiKey: env.PROVISIONING_API_KEY,
      body: {
        name: 'core-0',
        exchange: 'ilm-proxy',
        routingKey: 'proxymessage.*.core-0',
        properties: { 'x-note': queueArguments[0]!.value },
      },
    });
  });

  test('give up on a refusal or a malformed URL', async () => {
    const refused = await runScript(queue.command[2], { ...env, PROVISIONING_API_KEY: '' }, [401]);
    expect(refused).toMatchObject({
      code: 1,
      requests: [{ apiKey: undefined }],
      stderr: expect.stringContaining('HTTP 401'),
    });
    const malformed = await runScript(
      queue.command[2],
      { ...env, PROVISIONING_API_URL: 'http://localhost:port' },
      [201],
    );
    expect(malformed).toMatchObject({ code: 1, requests: [] });
  });

  test('wait for each dependency in turn', async () => {
    const refuseOnce = 'nc() { echo "probe $4 $5"; [ "$last" = "$4" ] || { last=$4; false; }; }\n';
    const wait = init('wait-for-auth');
    const { code, stdout } = await runScript(refuseOnce + wait.command[2], given.envOf(wait), []);
    const targets = ['auth 8080', 'auth-opa-policies 8080', 'scheduler 8080', 'mq.example.com 5672'];
    expect(code).toBe(0);
    expect(stdout.match(/(?<=probe ).*/g)).toEqual(targets.flatMap((target) => [target, target]));
  });

  test('refuse to start core without an instance id', async () => {
    const script = init('verify-instance-id').command[2];
    expect((await runScript(script, { PLATFORM_INSTANCE_ID: '' }, [])).code).toBe(1);
    expect((await runScript(script, { PLATFORM_INSTANCE_ID: '0' }, [])).code).toBe(0);
  });
});

test('the postStart hook runs every script, and fails if one did', async () => {
  const [, , hook] = given.containerOf(objectsWith(), 'core').lifecycle.postStart.exec.command;
  const folder = scratch({ 'register-admin.sh': 'exit 1', 'register-internal-keycloak.sh': 'echo second' });
  expect(await run('sh', ['-c', hook.replaceAll('/opt/ilm/scripts', folder)])).toMatchObject({
    code: 1,
    stdout: 'second\n',
  });
});

describeWith(['shellcheck'], 'shellcheck', () => {
  test('finds nothing in any script', async () => {
    const objects = objectsWith({ core: { workloadType: 'StatefulSet' }, registerAdmin: { lastName: AWKWARD } });
    const inline = [...JSON.stringify(objects).matchAll(/sh","-c",("(?:[^"\\]|\\.)*")/g)].map(([, script]) =>
      JSON.parse(script!),
    );
    const scripts = [...new Set(inline), ...Object.values(given.find(objects, 'ConfigMap', 'ilm-core-scripts').data)];
    const files = Object.fromEntries(scripts.map((script, index) => [`${index}.sh`, script]));
    expect(scripts).toHaveLength(8);
    const result = await run(tool('shellcheck'), ['--shell=sh', ...Object.keys(files)], { cwd: scratch(files) });
    expect(result).toEqual({ code: 0, stdout: '', stderr: '' });
  });
});
