# Written by "keelson synth", which overwrites any edit.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ilm-operator-controller-manager
  namespace: ilm-operator-system
  labels:
    app.kubernetes.io/name: ilm-operator
    control-plane: controller-manager
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: ilm-operator
      control-plane: controller-manager
  unhealthyPodEvictionPolicy: AlwaysAllow
