# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ilm-allow-edge-to-gateway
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
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: traefik
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ilm-operator-system
          podSelector:
            matchLabels:
              app.kubernetes.io/name: ilm-operator
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ilm-operator-system
          podSelector:
            matchLabels:
              keelson.dev/operator: ilm
      ports:
        - port: 8000
          protocol: TCP
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
      ports:
        - port: 8100
          protocol: TCP
  podSelector:
    matchLabels:
      app.kubernetes.io/instance: ilm
      app.kubernetes.io/name: api-gateway
  policyTypes:
    - Ingress
