# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ilm-allow-to-auth-opa-policies
  namespace: ilm
  labels:
    app.kubernetes.io/component: network-policy
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: network-policy
    app.kubernetes.io/part-of: ilm
spec:
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/component: core
              app.kubernetes.io/instance: ilm
              app.kubernetes.io/name: core
      ports:
        - port: 8080
          protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/instance: ilm
      app.kubernetes.io/name: auth-opa-policies
  policyTypes:
    - Ingress
