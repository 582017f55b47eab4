# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: api-gateway
  namespace: ilm
  labels:
    app.kubernetes.io/component: api-gateway
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: api-gateway
    app.kubernetes.io/part-of: ilm
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: ilm
      app.kubernetes.io/name: api-gateway
  unhealthyPodEvictionPolicy: AlwaysAllow
