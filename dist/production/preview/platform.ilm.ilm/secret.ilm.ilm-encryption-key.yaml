# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: v1
kind: Secret
metadata:
  name: ilm-encryption-key
  namespace: ilm
  labels:
    app.kubernetes.io/component: encryption-key
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: encryption-key
    app.kubernetes.io/part-of: ilm
immutable: true
stringData:
  encryptionKey: <generated once, with the database>
type: Opaque
