apiVersion: apps/v1
kind: Deployment
metadata:
  name: prosa-api
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: api
  template:
    metadata:
      labels:
        app.kubernetes.io/component: api
    spec:
      # PROSA_STOP_DELAY's 5 seconds, and 15 for requests to finish.
      terminationGracePeriodSeconds: 30
      containers:
        - name: prosa
          args: [api]
          ports:
            - name: http
              containerPort: 8080
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: prosa-api
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: api
---
apiVersion: v1
kind: Service
metadata:
  name: prosa-api
spec:
  selector:
    app.kubernetes.io/component: api
  ports:
    - name: http
      port: 80
      targetPort: http
