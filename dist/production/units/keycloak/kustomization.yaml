# Written by "keelson synth", which overwrites any edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
patches:
  - patch: |
      - op: add
        path: /metadata/namespace
        value: keycloak
    target:
      kind: ServiceAccount
  - patch: |
      - op: add
        path: /metadata/namespace
        value: keycloak
    target:
      kind: Role
  - patch: |
      - op: add
        path: /metadata/namespace
        value: keycloak
    target:
      kind: RoleBinding
  - patch: |
      - op: add
        path: /metadata/namespace
        value: keycloak
    target:
      kind: Service
  - patch: |
      - op: add
        path: /metadata/namespace
        value: keycloak
    target:
      kind: Deployment
  - patch: |
      - op: add
        path: /subjects/0/namespace
        value: keycloak
    target:
      kind: RoleBinding
  - patch: |
      apiVersion: v1
      kind: Deployment
      metadata:
        name: keycloak-operator
      spec:
        template:
          spec:
            containers:
              - name: keycloak-operator
                env:
                  - name: QUARKUS_OPERATOR_SDK_CONTROLLERS_KEYCLOAKREALMIMPORTCONTROLLER_NAMESPACES
                    value: JOSDK_ALL_NAMESPACES
                  - name: QUARKUS_OPERATOR_SDK_CONTROLLERS_KEYCLOAKCONTROLLER_NAMESPACES
                    value: JOSDK_ALL_NAMESPACES
    target:
      kind: Deployment
      name: keycloak-operator
  - patch: |
      apiVersion: v1
      kind: .*
      metadata:
        name: any
        annotations:
          kustomize.toolkit.fluxcd.io/substitute: disabled
    target:
      kind: .*
  - patch: |
      apiVersion: v1
      kind: CustomResourceDefinition|Namespace|PersistentVolumeClaim
      metadata:
        name: any
        annotations:
          kustomize.toolkit.fluxcd.io/prune: disabled
          kustomize.toolkit.fluxcd.io/substitute: disabled
    target:
      kind: CustomResourceDefinition|Namespace|PersistentVolumeClaim
replacements:
  - source:
      kind: Role
      name: keycloak-operator-role
      fieldPath: rules
    targets:
      - fieldPaths:
          - rules
        select:
          kind: ClusterRole
          name: keycloak-operator-allns-role
resources:
  - https://raw.githubusercontent.com/keycloak/keycloak-k8s-resources/26.6.3/kubernetes/keycloaks.k8s.keycloak.org-v1.yml
  - https://raw.githubusercontent.com/keycloak/keycloak-k8s-resources/26.6.3/kubernetes/keycloakrealmimports.k8s.keycloak.org-v1.yml
  - https://raw.githubusercontent.com/keycloak/keycloak-k8s-resources/26.6.3/kubernetes/kubernetes.yml
  - namespace.keycloak.yaml
  - clusterrole.keycloak-operator-allns-role.yaml
  - clusterrolebinding.keycloak-operator-allns-controller.yaml
  - clusterrolebinding.keycloak-operator-allns-realmimport.yaml
  - clusterrolebinding.keycloak-operator-allns-role.yaml
