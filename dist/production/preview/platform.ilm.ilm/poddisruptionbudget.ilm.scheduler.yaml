# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: scheduler
  namespace: ilm
  labels:
    app.kubernetes.io/component: scheduler
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: scheduler
    app.kubernetes.io/part-of: ilm
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: ilm
      app.kubernetes.io/name: scheduler
  unhealthyPodEvictionPolicy: AlwaysAllow
