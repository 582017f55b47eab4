# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: auth
  namespace: ilm
  labels:
    app.kubernetes.io/component: auth
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: auth
    app.kubernetes.io/part-of: ilm
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: ilm
      app.kubernetes.io/name: auth
  unhealthyPodEvictionPolicy: AlwaysAllow
