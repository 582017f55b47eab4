# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: auth-opa-policies
  namespace: ilm
  labels:
    app.kubernetes.io/component: auth-opa-policies
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: auth-opa-policies
    app.kubernetes.io/part-of: ilm
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: ilm
      app.kubernetes.io/name: auth-opa-policies
  unhealthyPodEvictionPolicy: AlwaysAllow
