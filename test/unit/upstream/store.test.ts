import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { selectUpstream } from '../../../src/upstream/select';
import { UpstreamStore } from '../../../src/upstream/store';
import { scratch } from '../../support/scratch';
import { NO_PROXIES, serve } from '../../support/network/file-server';

const MANIFEST = 'apiVersion: v1\nkind: Namespace\nmetadata: {name: from-upstream}\n';
const DIGEST = createHash('sha256').update(MANIFEST).digest('hex');

beforeEach(() => Object.keys(NO_PROXIES).forEach((name) => delete process.env[name]));

/** A project whose one operator comes from a loopback server, by way of a redirect as releases do. */
async function project() {
  const origin = { body: MANIFEST, status: 200, downloads: 0 };
  const { url: host, port } = await serve((request, response) => {
    if (request.url !== '/blob') return response.writeHead(302, { location: '/blob' }).end();
    origin.downloads++;
    return response.writeHead(origin.status).end(origin.body);
  });
  const url = `${host}/releases/operator.yaml`;
  const folder = scratch();
  const [lockFile, cache] = [join(folder, 'keelson.lock.json'), join(folder, 'cache')];
  const releases = selectUpstream(['rabbitMq'], { rabbitMq: { urls: [url] } });
  const store = (mirror = '') => new UpstreamStore({ lockFile, cache, mirror });
  const load = async (mirror?: string) => {
    const notices = await store(mirror).fetch(releases);
    return {
      notices,
      names: store(mirror)
        .objects(releases[0]!)
        .map(({ metadata }) => metadata.name),
    };
  };
  const pin = (sha256: string) => writeFileSync(lockFile, JSON.stringify({ version: 1, sha256: { [url]: sha256 } }));
  const mirrorOf = (text: string) => scratch({ [`127.0.0.1:${port}/releases/operator.yaml`]: text });
  return { origin, port, url, folder, lockFile, cache, releases, store, load, pin, mirrorOf };
}

describe('a download', () => {
  test('is recorded in the lock file, and made only once', async () => {
    const { origin, url, lockFile, load } = await project();
    expect(await load()).toEqual({
      names: ['from-upstream'],
      notices: [expect.stringContaining('recorded the digest')],
    });
    expect(JSON.parse(readFileSync(lockFile, 'utf8'))).toEqual({ version: 1, sha256: { [url]: DIGEST } });
    expect(await load()).toEqual({ names: ['from-upstream'], notices: [] });
    expect(origin.downloads).toBe(1);
  });

  test('with the wrong digest stops the run, and is neither cached nor recorded', async () => {
    const { origin, lockFile, cache, load, pin } = await project();
    pin(DIGEST);
    const before = readFileSync(lockFile, 'utf8');
    origin.body += '# changed\n';
    await expect(load()).rejects.toThrow(`but ${lockFile} pins ${DIGEST}`);
    expect([readFileSync(lockFile, 'utf8'), existsSync(cache)]).toEqual([before, false]);
  });

  test('mends a damaged cache', async () => {
    const { cache, load } = await project();
    await load();
    writeFileSync(join(cache, DIGEST), MANIFEST.replace('from-upstream', 'damaged'));
    expect((await load()).names).toEqual(['from-upstream']);
  });

  test.each([
    [404, '', 'the server answered 404 Not Found'],
    [200, '<html>Please log in</html>', 'is not a Kubernetes object'],
    [200, '', 'holds no Kubernetes objects'],
  ])('that gives %d %j leaves nothing behind', async (status, body, message) => {
    const { origin, folder, load } = await project();
    Object.assign(origin, { status, body });
    await expect(load()).rejects.toThrow(message);
    expect(readdirSync(folder)).toEqual([]);
  });

  test.each([
    [{}, true],
    [{ NO_PROXY: '127.0.0.1' }, false],
  ])('honours the proxy variables, with %j', async (variables, proxied) => {
    const { port, load } = await project();
    const proxy = await serve();
    const tunnels = new Set<string | undefined>();
    proxy.server.on('connect', (request, socket) => {
      tunnels.add(request.url);
      const onward = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
      socket.on('error', () => {}).on('close', () => onward.destroy());
      socket.pipe(onward.on('error', () => {})).pipe(socket);
    });
    Object.assign(process.env, { HTTP_PROXY: proxy.url }, variables);
    expect((await load()).names).toEqual(['from-upstream']);
    expect([...tunnels]).toEqual(proxied ? [`127.0.0.1:${port}`] : []);
  });

  test('over HTTPS goes to HTTPS_PROXY, and reports its refusal', async () => {
    const { port, store } = await project();
    const proxy = await serve();
    proxy.server.on('connect', (_request, socket) => socket.end('HTTP/1.1 407 Who Are You\r\n\r\n'));
    process.env.HTTPS_PROXY = proxy.url;
    const releases = selectUpstream(['rabbitMq'], { rabbitMq: { urls: [`https://127.0.0.1:${port}/a.yaml`] } });
    await expect(store().fetch(releases)).rejects.toThrow(/cannot download https:.*Proxy response \(407\)/);
  });
});

describe('a mirror', () => {
  test('is filled from downloads, and then stands in for them', async () => {
    const { origin, releases, store, load } = await project();
    const mirror = scratch();
    await load();
    const [path] = store().copyTo(mirror, releases);
    expect(readFileSync(path!, 'utf8')).toBe(MANIFEST);
    origin.status = 500;
    expect(await load(mirror)).toEqual({ names: ['from-upstream'], notices: [] });
  });

  test('never gives a pin, nor fills the cache', async () => {
    const { origin, folder, load, mirrorOf } = await project();
    expect((await load(mirrorOf(MANIFEST))).notices).toEqual([expect.stringContaining('is not checked')]);
    expect([readdirSync(folder), origin.downloads]).toEqual([[], 0]);
  });

  test('is checked against the pins', async () => {
    const { load, pin, mirrorOf } = await project();
    pin(DIGEST);
    await expect(load(mirrorOf(`${MANIFEST}#`))).rejects.toThrow(`pins ${DIGEST}`);
  });

  test("is checked against Keelson's own pins in a project with no lock file", async () => {
    const { store } = await project();
    const [certManager] = selectUpstream(['certManager']);
    const mirror = scratch({ [certManager!.urls[0]!.replace('https://', '')]: MANIFEST });
    expect(() => store(mirror).objects(certManager!)).toThrow('keelson.lock.json pins 1ce11cae');
  });

  test('that lacks a file is not made up for by a download', async () => {
    const { origin, load } = await project();
    await expect(load(scratch())).rejects.toThrow(/the mirror lacks .*operator\.yaml/);
    expect(origin.downloads).toBe(0);
  });
});

describe('the lock file', () => {
  test('keeps its other entries, and may have a byte-order mark and CRLF', async () => {
    const { url, lockFile, load } = await project();
    const other = { 'https://example.com/a.yaml': 'a'.repeat(64) };
    writeFileSync(lockFile, `\uFEFF${JSON.stringify({ version: 1, sha256: other }, null, 2).replaceAll('\n', '\r\n')}`);
    await load();
    expect(JSON.parse(readFileSync(lockFile, 'utf8')).sha256).toEqual({ ...other, [url]: DIGEST });
  });

  test.each([
    ['<<<<<<< HEAD', 'not valid JSON'],
    ['{"version": 2, "files": []}', 'version: must be 1; a later format needs a later Keelson'],
    ['{"version": 1, "sha256": {"https://a/b": "abc"}}', 'sha256["https://a/b"]: must be 64 lower-case hexadecimal'],
  ])('%s is refused and left as it is', async (text, message) => {
    const { lockFile, load } = await project();
    writeFileSync(lockFile, text);
    await expect(load()).rejects.toThrow(`${lockFile}: ${message}`);
    expect(readFileSync(lockFile, 'utf8')).toBe(text);
  });
});
