# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: k8s.keycloak.org/v2beta1
kind: KeycloakRealmImport
metadata:
  name: ilm-keycloak-realm
  namespace: ilm
  labels:
    app.kubernetes.io/component: keycloak-realm-import
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: keycloak-realm-import
    app.kubernetes.io/part-of: ilm
spec:
  keycloakCRName: ilm-keycloak
  realm:
    bruteForceProtected: true
    clients:
      - name: ilm
        attributes:
          post.logout.redirect.uris: https://ilm.example.com/administrator/
        bearerOnly: false
        clientAuthenticatorType: client-secret
        clientId: ilm
        defaultClientScopes:
          - basic
          - web-origins
          - acr
          - profile
          - roles
          - email
        directAccessGrantsEnabled: true
        enabled: true
        fullScopeAllowed: true
        implicitFlowEnabled: false
        protocol: openid-connect
        protocolMappers:
          - name: Groups
            config:
              access.token.claim: "true"
              aggregate.attrs: "false"
              claim.name: roles
              id.token.claim: "true"
              multivalued: "true"
              user.attribute: groups
              userinfo.token.claim: "true"
            protocol: openid-connect
            protocolMapper: oidc-usermodel-attribute-mapper
          - name: Username
            config:
              access.token.claim: "true"
              claim.name: username
              id.token.claim: "true"
              jsonType.label: String
              user.attribute: username
              userinfo.token.claim: "true"
            protocol: openid-connect
            protocolMapper: oidc-usermodel-property-mapper
          - name: Audience
            config:
              access.token.claim: "true"
              id.token.claim: "true"
              included.client.audience: ilm
              userinfo.token.claim: "false"
            protocol: openid-connect
            protocolMapper: oidc-audience-mapper
        publicClient: false
        redirectUris:
          - https://ilm.example.com/api/login/oauth2/code/internal
        serviceAccountsEnabled: false
        standardFlowEnabled: true
        webOrigins:
          - https://ilm.example.com
    components:
      org.keycloak.userprofile.UserProfileProvider:
        - config:
            kc.user.profile.config:
              - "{\"attributes\":[{\"name\":\"username\",\"displayName\":\"${username}\",\"validations\":{\"length\":{\"min\":3,\"max\":255},\"username-prohibited-characters\":{},\"up-username-not-idn-homograph\":{}},\"permissions\":{\"view\":[\"admin\",\"user\"],\"edit\":[\"admin\",\"user\"]},\"multivalued\":false},{\"name\":\"email\",\"displayName\":\"${email}\",\"validations\":{\"length\":{\"max\":255},\"email\":{}},\"required\":{\"roles\":[\"user\"]},\"permissions\":{\"view\":[\"admin\",\"user\"],\"edit\":[\"admin\",\"user\"]},\"multivalued\":false},{\"name\":\"firstName\",\"displayName\":\"${firstName}\",\"validations\":{\"length\":{\"max\":255},\"person-name-prohibited-characters\":{}},\"required\":{\"roles\":[\"user\"]},\"permissions\":{\"view\":[\"admin\",\"user\"],\"edit\":[\"admin\",\"user\"]},\"multivalued\":false},{\"name\":\"lastName\",\"displayName\":\"${lastName}\",\"validations\":{\"length\":{\"max\":255},\"person-name-prohibited-characters\":{}},\"required\":{\"roles\":[\"user\"]},\"permissions\":{\"view\":[\"admin\",\"user\"],\"edit\":[\"admin\",\"user\"]},\"multivalued\":false}],\"groups\":[{\"name\":\"user-metadata\",\"displayHeader\":\"User metadata\"}],\"unmanagedAttributePolicy\":\"ADMIN_EDIT\"}"
          providerId: declarative-user-profile
    enabled: true
    loginTheme: ilm
    realm: ilm
