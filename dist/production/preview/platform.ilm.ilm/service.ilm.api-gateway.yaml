# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: v1
kind: Service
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
  ports:
    - name: consumer
      port: 8000
      protocol: TCP
      targetPort: 8000
    - name: status
      port: 8100
      protocol: TCP
      targetPort: 8100
  selector:
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/name: api-gateway
  type: ClusterIP
