import type { CertificateHeader } from '../../edge/trust';
import { CERTIFICATE_HEADER } from '../../names';

/** The Lua that Kong runs for us, inside its sandbox, which has no `require`. */

/** A Lua string literal. */
function quoted(text: string): string {
  const escaped = [...Buffer.from(text)].map((byte) => {
    const character = String.fromCharCode(byte);
    return /[\w-]/.test(character) ? character : `\\${String(byte).padStart(3, '0')}`;
  });
  return `"${escaped.join('')}"`;
}

/** It judges the path as Kong is about to send it, since that is what the server behind Kong reads. */
export const REFUSE_DOT_SEGMENTS = String.raw`-- The next server may resolve a dot segment that Kong did not see, and so leave the route.
local path, rounds = ngx.var.upstream_uri, 0
repeat
  local before = path
  path, rounds = ngx.unescape_uri(path), rounds + 1
until path == before or rounds > 4
if rounds > 4 or (path .. "/"):find("[/\\]%.%.?[/\\;]") then
  return kong.response.exit(404)
end
`;

export const REFUSE_LOCAL_API = String.raw`-- /api/v1/local creates administrators. The segments that select it must have only one reading.
local root, version, area = ngx.var.upstream_uri:lower():match("^/+([^/]*)/*([^/]*)/*([^/]*)")
if version ~= "v1" then
  area = ""
end
if (root .. version .. area):find("[^%w._~-]") or area:find("^local") then
  return kong.response.exit(404)
end
`;

/** 192.0.2.1 is reserved for documentation, so it is nobody's address. */
export const REWRITE_ADDRESS = String.raw`-- Core takes the first forwarded address for the caller's, and trusts one that is loopback or unspecified.
local function remote(address)
  address = address:gsub("^::ffff:", "")
  local first = address:match("^(%x+)[.:]")
  return first and first ~= "0" and not address:find("^127%.") and address
end
ngx.var.upstream_x_forwarded_for = remote(ngx.var.remote_addr) or remote(ngx.var.realip_remote_addr) or "192.0.2.1"
ngx.req.clear_header("forwarded")
`;

/** Each turns `sent` into what core can form-decode to one certificate, or into nil. */
const CONVERSIONS: Record<CertificateHeader['encoding'], string> = {
  pem: String.raw`-- A plus sign is a space only where the value is form-encoded.
  certificate = sent:find("BEGIN+", 1, true) and sent or sent:gsub("%+", "%%2B")`,
  base64: String.raw`local leaf = sent:match('^"?([%w+/=%%]+)')
  certificate = leaf and leaf:gsub("%+", "%%2B")`,
  xfcc: String.raw`-- With several certificates in it, there is no telling which one the edge has seen.
  local _, count = sent:gsub("Cert=", "")
  certificate = count == 1 and (";" .. sent):match(';Cert="([^"]+)"')`,
};

/** Sets `target`, the header that core reads, only to what a trusted edge put in `source`. */
export function guardCertificate(target: string, source: CertificateHeader | undefined): string {
  const names = [CERTIFICATE_HEADER, target, ...(source ? [source.name] : [])].map((name) => name.toLowerCase());
  const clear = [...new Set(names)].map((name) => `ngx.req.clear_header(${quoted(name)})\n`).join('');
  if (!source) return clear;
  return `-- kong.request.get_header would also match underscores, which an edge may let through. Repeats come as a table.
local sent = ngx.req.get_headers(0)[${quoted(source.name.toLowerCase())}]
${clear}local certificate
if type(sent) == "string" and sent ~= "" then
  ${CONVERSIONS[source.encoding]}
end
if certificate then
  ngx.req.set_header(${quoted(target)}, certificate)
end
`;
}

function onlyHeaders(all: string, ...names: string[]): string {
  return `local all = ${all} return { ${names.map((name) => `["${name}"] = all["${name}"]`).join(', ')} }`;
}

const withoutQuery = (variable: string): string => `return (ngx.var.${variable} or ""):match("^[^?]*")`;

/** For the request log. Cookies, tokens and sign-in codes travel in headers and queries, so only harmless ones are kept. */
export const LOG_FIELDS: Readonly<Record<string, string>> = {
  'request.headers': onlyHeaders(
    'ngx.req.get_headers()',
    'host',
    'user-agent',
    'content-type',
    'origin',
    'x-forwarded-for',
  ),
  'request.querystring': 'return nil',
  'request.uri': withoutQuery('request_uri'),
  'request.url': 'return nil',
  'response.headers': onlyHeaders('ngx.resp.get_headers()', 'content-type', 'content-length'),
  upstream_uri: withoutQuery('upstream_uri'),
};
