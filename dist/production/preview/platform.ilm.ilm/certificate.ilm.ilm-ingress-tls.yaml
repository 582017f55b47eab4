# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: ilm-ingress-tls
  namespace: ilm
  annotations: {}
  labels:
    app.kubernetes.io/component: edge-certificate
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: edge-certificate
    app.kubernetes.io/part-of: ilm
spec:
  dnsNames:
    - ilm.example.com
  issuerRef:
    kind: Issuer
    name: ca-issuer
  secretName: ilm-ingress-tls
  usages:
    - digital signature
    - key encipherment
