# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: v1
kind: ConfigMap
metadata:
  name: global-configmap
  namespace: ilm
  labels:
    app.kubernetes.io/component: global
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: global
    app.kubernetes.io/part-of: ilm
data:
  kong.yml: |
    _format_version: "2.1"
    _transform: true
    services:
      - name: core
        host: core
        plugins:
          - name: post-function
            config:
              access:
                - |
                  -- The next server may resolve a dot segment that Kong did not see, and so leave the route.
                  local path, rounds = ngx.var.upstream_uri, 0
                  repeat
                    local before = path
                    path, rounds = ngx.unescape_uri(path), rounds + 1
                  until path == before or rounds > 4
                  if rounds > 4 or (path .. "/"):find("[/\\]%.%.?[/\\;]") then
                    return kong.response.exit(404)
                  end
                - |
                  -- /api/v1/local creates administrators. The segments that select it must have only one reading.
                  local root, version, area = ngx.var.upstream_uri:lower():match("^/+([^/]*)/*([^/]*)/*([^/]*)")
                  if version ~= "v1" then
                    area = ""
                  end
                  if (root .. version .. area):find("[^%w._~-]") or area:find("^local") then
                    return kong.response.exit(404)
                  end
                - |
                  -- Core takes the first forwarded address for the caller's, and trusts one that is loopback or unspecified.
                  local function remote(address)
                    address = address:gsub("^::ffff:", "")
                    local first = address:match("^(%x+)[.:]")
                    return first and first ~= "0" and not address:find("^127%.") and address
                  end
                  ngx.var.upstream_x_forwarded_for = remote(ngx.var.remote_addr) or remote(ngx.var.realip_remote_addr) or "192.0.2.1"
                  ngx.req.clear_header("forwarded")
                - |
                  -- kong.request.get_header would also match underscores, which an edge may let through. Repeats come as a table.
                  local sent = ngx.req.get_headers(0)["x-forwarded-tls-client-cert"]
                  ngx.req.clear_header("ssl-client-cert")
                  ngx.req.clear_header("x-forwarded-tls-client-cert")
                  local certificate
                  if type(sent) == "string" and sent ~= "" then
                    local leaf = sent:match('^"?([%w+/=%%]+)')
                    certificate = leaf and leaf:gsub("%+", "%%2B")
                  end
                  if certificate then
                    ngx.req.set_header("ssl-client-cert", certificate)
                  end
        port: 8080
        protocol: http
        routes:
          - name: protocols_route
            paths:
              - /api
            preserve_host: true
            strip_path: false
      - name: core-login-logout
        host: core
        path: /api
        plugins:
          - name: post-function
            config:
              access:
                - |
                  -- The next server may resolve a dot segment that Kong did not see, and so leave the route.
                  local path, rounds = ngx.var.upstream_uri, 0
                  repeat
                    local before = path
                    path, rounds = ngx.unescape_uri(path), rounds + 1
                  until path == before or rounds > 4
                  if rounds > 4 or (path .. "/"):find("[/\\]%.%.?[/\\;]") then
                    return kong.response.exit(404)
                  end
                - |
                  -- /api/v1/local creates administrators. The segments that select it must have only one reading.
                  local root, version, area = ngx.var.upstream_uri:lower():match("^/+([^/]*)/*([^/]*)/*([^/]*)")
                  if version ~= "v1" then
                    area = ""
                  end
                  if (root .. version .. area):find("[^%w._~-]") or area:find("^local") then
                    return kong.response.exit(404)
                  end
                - |
                  -- Core takes the first forwarded address for the caller's, and trusts one that is loopback or unspecified.
                  local function remote(address)
                    address = address:gsub("^::ffff:", "")
                    local first = address:match("^(%x+)[.:]")
                    return first and first ~= "0" and not address:find("^127%.") and address
                  end
                  ngx.var.upstream_x_forwarded_for = remote(ngx.var.remote_addr) or remote(ngx.var.realip_remote_addr) or "192.0.2.1"
                  ngx.req.clear_header("forwarded")
                - |
                  -- kong.request.get_header would also match underscores, which an edge may let through. Repeats come as a table.
                  local sent = ngx.req.get_headers(0)["x-forwarded-tls-client-cert"]
                  ngx.req.clear_header("ssl-client-cert")
                  ngx.req.clear_header("x-forwarded-tls-client-cert")
                  local certificate
                  if type(sent) == "string" and sent ~= "" then
                    local leaf = sent:match('^"?([%w+/=%%]+)')
                    certificate = leaf and leaf:gsub("%+", "%%2B")
                  end
                  if certificate then
                    ngx.req.set_header("ssl-client-cert", certificate)
                  end
        port: 8080
        protocol: http
        routes:
          - name: core-oauth2_route
            paths:
              - /login
              - /logout
            preserve_host: true
            strip_path: false
      - name: fe-administrator
        host: fe-administrator
        port: 8080
        protocol: http
        routes:
          - name: fe-administrator_route-cert
            paths:
              - /administrator
            preserve_host: true
            strip_path: true
      - name: keycloak
        host: ilm-keycloak-service
        plugins:
          - name: post-function
            config:
              access:
                - |
                  -- The next server may resolve a dot segment that Kong did not see, and so leave the route.
                  local path, rounds = ngx.var.upstream_uri, 0
                  repeat
                    local before = path
                    path, rounds = ngx.unescape_uri(path), rounds + 1
                  until path == before or rounds > 4
                  if rounds > 4 or (path .. "/"):find("[/\\]%.%.?[/\\;]") then
                    return kong.response.exit(404)
                  end
                - |
                  -- Core takes the first forwarded address for the caller's, and trusts one that is loopback or unspecified.
                  local function remote(address)
                    address = address:gsub("^::ffff:", "")
                    local first = address:match("^(%x+)[.:]")
                    return first and first ~= "0" and not address:find("^127%.") and address
                  end
                  ngx.var.upstream_x_forwarded_for = remote(ngx.var.remote_addr) or remote(ngx.var.realip_remote_addr) or "192.0.2.1"
                  ngx.req.clear_header("forwarded")
        port: 8080
        protocol: http
        routes:
          - name: keycloak_route
            paths:
              - /kc/realms/ilm/
              - /kc/resources/
            preserve_host: true
            strip_path: false
