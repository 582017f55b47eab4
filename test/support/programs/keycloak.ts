import { execFileSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../../src/testing/eventually';
import { freePort, Server } from '../../../src/testing/process';
import { cachedInstall } from '../../../src/tools/tools';
import { scratch } from '../scratch';

const VERSION = '26.7.3';
const ADMIN = { username: 'temp-admin', password: `a&b=c+d %'$;` };
const BUILD_OPTIONS = ['--db=dev-file', '--http-relative-path=/kc'];
// Compiling for speed costs a short run more than it gains.
const JAVA_OPTS_APPEND = '-XX:TieredStopAtLevel=1';

/** Keycloak from Maven Central, built once and kept in the cache. */
function installed(): string {
  const folder = cachedInstall(`keycloak-${VERSION}`, (target) => {
    const artifact = `-Dartifact=org.keycloak:keycloak-quarkus-dist:${VERSION}:zip`;
    execFileSync('mvn', ['-q', '-B', 'dependency:copy', artifact, `-DoutputDirectory=${target}`], { cwd: scratch() });
    const archive = join(target, `keycloak-quarkus-dist-${VERSION}.zip`);
    execFileSync('jar', ['xf', archive], { cwd: target });
    rmSync(archive);
    const env = { ...process.env, JAVA_OPTS_APPEND };
    execFileSync('sh', [join(target, `keycloak-${VERSION}/bin/kc.sh`), 'build', ...BUILD_OPTIONS], { env });
  });
  return join(folder, `keycloak-${VERSION}`);
}

/**
 * A real Keycloak on loopback, with `hostname` as its public URL. It imports the realm as it starts, as the Keycloak
 * operator's import job does.
 */
export async function startKeycloak(realm: { realm: string }, hostname: string) {
  const home = scratch({ [`data/import/${realm.realm}-realm.json`]: JSON.stringify(realm) });
  cpSync(installed(), home, { recursive: true });
  const port = await freePort();
  const options = [
    '--http-enabled=true',
    '--http-host=127.0.0.1',
    `--http-port=${port}`,
    `--hostname=${hostname}`,
    '--proxy-headers=xforwarded',
  ];
  const server = new Server(
    'sh',
    [join(home, 'bin/kc.sh'), 'start', '--optimized', '--import-realm', '--cache=local', ...options],
    {
      env: {
        JAVA_OPTS_APPEND,
        KC_BOOTSTRAP_ADMIN_USERNAME: ADMIN.username,
        KC_BOOTSTRAP_ADMIN_PASSWORD: ADMIN.password,
      },
    },
  );
  const url = `http://127.0.0.1:${port}/kc`;
  const serving = async () => (await fetch(`${url}/realms/${realm.realm}`)).ok;
  await server.untilReady((signal) => eventually(serving, { timeoutMs: 480_000, signal }));
  return { url, ...ADMIN, stop: () => server.stop() };
}
