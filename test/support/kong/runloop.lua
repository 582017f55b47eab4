-- What Kong 3.9 does around a plugin's Lua: it routes on a normalised path, fills the upstream variables, and runs
-- the code with few globals.
local runloop = {}

local function run(code)
  local kong = { response = { exit = function(status) return ngx.exit(status) end } }
  local env = { kong = kong, ngx = ngx, type = type, pairs = pairs, ipairs = ipairs, tonumber = tonumber }
  return assert(load(code, "plugin", "t", setmetatable(env, { __index = function(_, name) error("no " .. name) end })))()
end

local function normalise(raw)
  local decoded = raw:gsub("%%(%x%x)", function(hex)
    local character = string.char(tonumber(hex, 16))
    return ("!*'();:@&=+$,/?%#[]"):find(character, 1, true) and "%" .. hex:upper() or character
  end)
  local kept, last = {}, nil
  for segment in decoded:gmatch("/([^/]*)") do
    last = segment
    if segment == ".." then
      table.remove(kept)
    elseif segment ~= "." and segment ~= "" then
      table.insert(kept, segment)
    end
  end
  if last == "" or last == "." or last == ".." then table.insert(kept, "") end
  return "/" .. table.concat(kept, "/")
end

local function escape(path)
  return (path:gsub("[^%w!#$&'()*+,/:;=?@%[%]_.~%%-]", function(c) return ("%%%02X"):format(c:byte()) end))
end

-- `routes` has the longest prefix first.
function runloop.access(routes, trusts_peer)
  local var = ngx.var
  local path = normalise(var.request_uri:match("^[^?]*"))
  for _, route in ipairs(routes) do
    if path:sub(1, #route.prefix) == route.prefix then
      local rest = route.strip and "/" .. path:sub(#route.prefix + 1):gsub("^/", "") or path
      var.upstream = route.upstream
      var.upstream_uri = escape(route.base .. rest)
      local forwarded = var.http_x_forwarded_for
      var.upstream_x_forwarded_for = forwarded and forwarded .. ", " .. var.realip_remote_addr or var.remote_addr
      var.upstream_x_forwarded_proto = trusts_peer and var.http_x_forwarded_proto or "http"
      if route.allowed and var[route.allowed] ~= "1" then return ngx.exit(403) end
      for _, code in ipairs(route.access) do run(code) end
      var.upstream_uri = var.upstream_uri .. var.is_args .. (var.args or "")
      return
    end
  end
  return ngx.exit(404)
end

local function flatten(value, name, lines)
  if type(value) ~= "table" then return table.insert(lines, name .. "=" .. tostring(value)) end
  for key, inner in pairs(value) do flatten(inner, name .. "." .. key, lines) end
end

-- The fields of Kong's log entry that hold what the caller or the server sent, as `log.NAME=VALUE` lines.
function runloop.log(custom_fields)
  local var = ngx.var
  local entry = {
    ["request.uri"] = var.request_uri,
    ["request.url"] = "http://" .. var.host .. var.request_uri,
    ["request.querystring"] = ngx.req.get_uri_args(),
    ["request.headers"] = ngx.req.get_headers(),
    ["response.headers"] = ngx.resp.get_headers(),
    upstream_uri = var.upstream_uri,
  }
  for field, code in pairs(custom_fields) do entry[field] = run(code) end
  local lines = {}
  flatten(entry, "log", lines)
  io.stdout:write(table.concat(lines, "\n") .. "\n")
  io.stdout:flush()
end

return runloop
