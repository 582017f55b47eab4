# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: ilm-strip-certificate
  namespace: ilm
  labels:
    app.kubernetes.io/component: platform-edge
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: platform-edge
    app.kubernetes.io/part-of: ilm
spec:
  headers:
    customRequestHeaders:
      ssl-client-cert: ""
      x-forwarded-tls-client-cert: ""
