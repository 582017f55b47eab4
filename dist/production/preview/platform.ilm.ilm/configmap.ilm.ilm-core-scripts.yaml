# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: v1
kind: ConfigMap
metadata:
  name: ilm-core-scripts
  namespace: ilm
  labels:
    app.kubernetes.io/component: core-scripts
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: core-scripts
    app.kubernetes.io/part-of: ilm
data:
  register-admin.sh: |
    #!/bin/sh
    core=http://localhost:8080/api/v1
    auth=http://auth:8080/auth

    # A hook's own output is shown only when it fails, so this also writes to the container's log.
    note() {
      echo "$1" >&2
      if [ -n "$KUBERNETES_SERVICE_HOST" ]; then echo "$1" >>/proc/1/fd/2; fi
    }
    # request METHOD URL [BODY [HEADER]] sets $status and $body, and fails if it is worth repeating.
    request() {
      body=$(printf %s "$3" | curl --silent --noproxy '*' --max-time 60 --write-out '%{http_code}' --request "$1" \
        --header 'Content-Type: application/json' ${4:+--header "$4"} ${3:+--data-binary @-} "$2")
      status=$(printf %s "$body" | tail -c 3)
      body=${body%???}
      case $status in '' | 000 | 408 | 429 | 5*) return 1 ;; esac
    }
    succeeded() { case $status in 2*) ;; *) return 1 ;; esac; }
    send() {
      for pause in 2 5 15 0; do
        if request "$@"; then break; fi
        sleep "$pause"
      done
      succeeded
    }
    # Core can serve nobody without these, so waiting for them takes nothing from it.
    await() {
      until request "$@"; do sleep 1; done
      succeeded
    }
    await_core() {
      await GET "$core/health/liveness"
      await GET http://localhost:8181/health
      await GET "$auth/roles"
      roles=$body
    }
    holds() { case $1 in *"$2"*) ;; *) return 1 ;; esac; }
    uuid_of() { printf '%s\n' "$1" | sed -n 's/^{*"uuid":"\([^"]*\)".*/\1/p'; }
    role() { printf '%s\n' "$roles" | tr '{' '\n' | grep -F "\"name\":\"$1\""; }
    has_superadmin() { await GET "$auth/roles/$(uuid_of "$(role superadmin)")/users" && holds "$body" '"systemUser":false'; }

    IFS= read -r fields <<'JSON'
    "username":"admin","email":"pki@example.com","enabled":true
    JSON

    IFS= read -r given_name <<'JSON'
    "username":"admin"
    JSON

    IFS= read -r keycloak_name <<'JSON'
    "username":"admin"
    JSON

    asked=''

    find_user() {
      user=
      for name in "$given_name" "$keycloak_name"; do
        if await POST "$auth/users/identify" "{\"authenticationTokenUserClaims\":{\"sub\":\"-\",$name}}"; then
          user=$body
          return
        fi
      done
    }

    give_certificate() {
      if send POST "$auth/users/identify" "{\"certificateContent\":\"$certificate\"}" &&
        [ "$(uuid_of "$body")" != "$(uuid_of "$user")" ]; then
        status="409, as another user has the certificate"
        return 1
      fi
      if [ -z "$user" ]; then
        send POST "$auth/users" "{$fields}" || return
        user=$body
      fi
      at=users/$(uuid_of "$user")
      # An update replaces all that it can change, so the user is sent back whole.
      holds "$user" "$fingerprint" || send PUT "$auth/$at" "{\"certificateFingerprint\":\"$fingerprint\",${user#?}" || return
      holds "$user" '"name":"superadmin"' || send PUT "$auth/$at/roles/$(uuid_of "$(role superadmin)")" '{}' || return
      send PATCH "$auth/$at/enable" '{}' || return
      holds "$user" "$fingerprint" || add_to_inventory ||
        note "The certificate signs in, but is not in core's inventory. Upload it when you next edit that user."
    }
    # Core's update also replaces the whole user, and would drop custom attributes.
    add_to_inventory() {
      as_user="$HEADER_NAME: $(printf %s "$certificate" | sed 's/+/%2B/g')"
      send GET "$core/$at" '' "$as_user" && ! holds "$body" '"customAttributes":[{' || return
      profile=$(printf '%s\n' "$user" | sed 's/"groups":.*//' |
        grep -oE '"(firstName|lastName|email|description)":"([^"\\]|\\.)*"' | tr '\n' ,)
      groups=$(printf '%s\n' "$user" | sed -e 's/.*"groups"://' -e 's/"enabled":.*//' |
        grep -o '"uuid":"[^"]*"' | cut -d: -f2 | tr '\n' ,)
      send PUT "$core/$at" "{$profile\"groupUuids\":[${groups%,}],\"certificateData\":\"$certificate\"}" "$as_user"
    }

    record() {
      entry="\"description\":\"Keeps the operator from registering the first administrator again. Do not delete or edit. $asked\""
      if [ -n "$recorded" ]; then
        send PUT "$auth/roles/$(uuid_of "$recorded")" "{$entry}"
      else
        send POST "$auth/roles" "{\"name\":\"first-administrator-registered\",$entry}"
      fi || note "Auth did not store the role first-administrator-registered (HTTP $status). Another pod may have been first."
      note "$1"
      exit 0
    }

    # Until the certificate is issued there is nothing to do: its arrival restarts the pod.
    [ -n "$ADMIN_CERT" ] || exit 0
    certificate=$(printf '%s\n' "$ADMIN_CERT" | sed -e '/-----END/,$d' -e 's/.*-----BEGIN.*/@/' | tr -d '\n' |
      sed 's/.*@//' | tr -cd 'A-Za-z0-9+/=')
    fingerprint=$(printf %s "$certificate" | base64 -d | sha256sum | cut -d' ' -f1)
    [ "$asked" = "$fingerprint" ] || asked=

    await_core
    recorded=$(role first-administrator-registered)
    if [ -n "$recorded" ] && holds "$recorded" "$asked"; then
      note "The first administrator was registered earlier, and is left alone."
      exit 0
    fi
    find_user
    set_up=$recorded
    if has_superadmin; then set_up=yes; fi
    has_other=
    if holds "$user" '"fingerprint":"' && ! holds "$user" "$fingerprint"; then has_other=yes; fi
    in_office=
    if holds "$user" '"name":"superadmin"' && holds "$user" '"enabled":true'; then in_office=yes; fi

    if [ -z "$asked" ] && [ -n "$has_other" ]; then
      record "The first administrator exists, with another certificate, and is left alone."
    elif [ -z "$asked" ] && [ -n "$set_up" ] && { [ -z "$in_office" ] || holds "$user" "$fingerprint"; }; then
      record "ILM has a superadmin already, so no first administrator is added."
    elif [ -n "$user$set_up" ]; then
      # This was asked for, or the superadmin has had only a password so far, or an earlier try stopped half way.
      if give_certificate; then record "Gave the administrator the certificate $fingerprint."; fi
      note "The administrator did not get the certificate $fingerprint (HTTP $status). Check the log of auth."
      [ -n "$set_up$has_other" ]
      exit
    fi

    if send POST "$core/local/admins" "{$fields,\"certificateData\":\"$certificate\"}"; then
      record "Registered the first administrator."
    fi
    case $status$body in
      401*) record "Core's user localhost has been turned off, so no first administrator is added." ;;
      422*'already assigned'*) record "A user with the first administrator's certificate exists already." ;;
      422*'not valid'*) note "The first administrator's certificate has expired, or is not valid yet. Replace it." ;;
      *) note "Core failed to register the first administrator (HTTP $status). Check spec.registerAdmin and the log of auth." ;;
    esac
    exit 1
  register-internal-keycloak.sh: |
    #!/bin/sh
    core=http://localhost:8080/api/v1
    auth=http://auth:8080/auth

    # A hook's own output is shown only when it fails, so this also writes to the container's log.
    note() {
      echo "$1" >&2
      if [ -n "$KUBERNETES_SERVICE_HOST" ]; then echo "$1" >>/proc/1/fd/2; fi
    }
    # request METHOD URL [BODY [HEADER]] sets $status and $body, and fails if it is worth repeating.
    request() {
      body=$(printf %s "$3" | curl --silent --noproxy '*' --max-time 60 --write-out '%{http_code}' --request "$1" \
        --header 'Content-Type: application/json' ${4:+--header "$4"} ${3:+--data-binary @-} "$2")
      status=$(printf %s "$body" | tail -c 3)
      body=${body%???}
      case $status in '' | 000 | 408 | 429 | 5*) return 1 ;; esac
    }
    succeeded() { case $status in 2*) ;; *) return 1 ;; esac; }
    send() {
      for pause in 2 5 15 0; do
        if request "$@"; then break; fi
        sleep "$pause"
      done
      succeeded
    }
    # Core can serve nobody without these, so waiting for them takes nothing from it.
    await() {
      until request "$@"; do sleep 1; done
      succeeded
    }
    await_core() {
      await GET "$core/health/liveness"
      await GET http://localhost:8181/health
      await GET "$auth/roles"
      roles=$body
    }
    holds() { case $1 in *"$2"*) ;; *) return 1 ;; esac; }
    uuid_of() { printf '%s\n' "$1" | sed -n 's/^{*"uuid":"\([^"]*\)".*/\1/p'; }
    role() { printf '%s\n' "$roles" | tr '{' '\n' | grep -F "\"name\":\"$1\""; }
    has_superadmin() { await GET "$auth/roles/$(uuid_of "$(role superadmin)")/users" && holds "$body" '"systemUser":false'; }

    IFS= read -r fields <<'JSON'
    "issuerUrl":"https://ilm.example.com/kc/realms/ilm","clientId":"ilm","authorizationUrl":"https://ilm.example.com/kc/realms/ilm/protocol/openid-connect/auth","tokenUrl":"http://ilm-keycloak-service.ilm:8080/kc/realms/ilm/protocol/openid-connect/token","logoutUrl":"https://ilm.example.com/kc/realms/ilm/protocol/openid-connect/logout","jwkSetUrl":"http://ilm-keycloak-service.ilm:8080/kc/realms/ilm/protocol/openid-connect/certs","scope":["openid"],"audiences":["ilm"],"postLogoutUrl":"https://ilm.example.com/administrator/","skew":60
    JSON

    # Until the client secret is fetched there is nothing to do: its arrival restarts the pod.
    [ -n "$INTERNAL_OAUTH_SECRET" ] || exit 0
    secret=$(printf %s "$INTERNAL_OAUTH_SECRET" | sed 's/[\\"]/\\&/g')
    set -- PUT "$core/settings/authentication/oauth2Providers/internal" "{$fields,\"clientSecret\":\"$secret\"}"
    await_core
    if send "$@"; then exit 0; fi
    if [ "$status" = 401 ]; then
      note "Core's user localhost has been turned off, so core keeps the identity provider that it has."
      exit 0
    fi
    note "Core did not register Keycloak as its identity provider (HTTP $status)."
    has_superadmin || { send GET "$core/settings/authentication" && holds "$body" '"internal":'; } || exit 1

    # Core refuses while Keycloak is down, so this goes on for an hour beside a core that has been set up.
    for _ in $(seq 60); do
      sleep 60
      if request "$@" && succeeded; then
        note "Registered Keycloak as core's identity provider."
        break
      fi
    done </dev/null >/dev/null 2>&1 &
