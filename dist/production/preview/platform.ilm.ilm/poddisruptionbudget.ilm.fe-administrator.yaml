# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fe-administrator
  namespace: ilm
  labels:
    app.kubernetes.io/component: fe-administrator
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: fe-administrator
    app.kubernetes.io/part-of: ilm
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: ilm
      app.kubernetes.io/name: fe-administrator
  unhealthyPodEvictionPolicy: AlwaysAllow
