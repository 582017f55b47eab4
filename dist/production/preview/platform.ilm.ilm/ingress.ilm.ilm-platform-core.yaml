# Written by "keelson synth", which overwrites any edit.
# For review only: the operator creates this object. +argocd:skip-file-rendering
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ilm-platform-core
  namespace: ilm
  annotations:
    traefik.ingress.kubernetes.io/router.middlewares: ilm-ilm-strip-certificate@kubernetescrd,ilm-ilm-pass-certificate@kubernetescrd
    traefik.ingress.kubernetes.io/router.tls: "true"
    traefik.ingress.kubernetes.io/router.tls.options: ilm-ilm-client-certificate@kubernetescrd
  labels:
    app.kubernetes.io/component: ilm-platform-core
    app.kubernetes.io/instance: ilm
    app.kubernetes.io/managed-by: ilm-operator
    app.kubernetes.io/name: ilm-platform-core
    app.kubernetes.io/part-of: ilm
spec:
  ingressClassName: traefik
  rules:
    - host: ilm.example.com
      http:
        paths:
          - backend:
              service:
                name: api-gateway
                port:
                  number: 8000
            path: /
            pathType: Prefix
  tls:
    - hosts:
        - ilm.example.com
      secretName: ilm-ingress-tls
