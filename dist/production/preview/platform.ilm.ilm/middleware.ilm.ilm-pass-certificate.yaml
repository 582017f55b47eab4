# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: ilm-pass-certificate
  namespace: ilm
  labels:
    app.kubernetes.io/component: platform-edge
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: platform-edge
    app.kubernetes.io/part-of: ilm
spec:
  passTLSClientCert:
    pem: true
