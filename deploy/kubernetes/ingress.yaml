apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: prosa
  # Any controller must pass uploads of 100 MiB and must not buffer event streams.
  # These tell ingress-nginx, which also heeds the streams' X-Accel-Buffering.
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 100m
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "600"
spec:
  tls:
    - hosts: [prosa.example.com]
      secretName: prosa-tls
  rules:
    - host: prosa.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: prosa-api
                port:
                  name: http
