// Serves git repositories under /git, through git's own CGI program, and a folder of files under /files.
const { spawn } = require('node:child_process');
const { createReadStream } = require('node:fs');
const { createServer } = require('node:http');
const { join } = require('node:path');
const { buffer } = require('node:stream/consumers');

const [port, repositories, files] = process.argv.slice(2);

async function serveGit(request, response, path, query) {
  const env = {
    ...process.env,
    GIT_PROJECT_ROOT: repositories,
    GIT_HTTP_EXPORT_ALL: '1',
    PATH_INFO: path,
    QUERY_STRING: query,
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  };
  const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  request.pipe(backend.stdin.on('error', () => {}));
  const answer = await buffer(backend.stdout);
  const end = answer.indexOf('\r\n\r\n');
  const lines = answer.toString('latin1', 0, end).split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  response.writeHead(parseInt(Status), headers).end(answer.subarray(end + 4));
}

createServer((request, response) => {
  const { pathname, search } = new URL(request.url, 'http://localhost');
  if (pathname.startsWith('/git/')) return serveGit(request, response, pathname.slice('/git'.length), search.slice(1));
  createReadStream(join(files, pathname.slice('/files'.length)))
    .on('error', () => response.writeHead(404).end())
    .pipe(response);
}).listen(Number(port), '127.0.0.1', () => console.log('listening'));
