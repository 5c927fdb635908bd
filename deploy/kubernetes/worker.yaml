apiVersion: apps/v1
kind: Deployment
metadata:
  name: prosa-worker
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/component: worker
    spec:
      # 5 seconds for background jobs, and 20 for turns to finish.
      terminationGracePeriodSeconds: 45
      containers:
        - name: prosa
          args: [worker]
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            # Room for thousands of turns, a PDF being read and the largest download, at once.
            limits: {memory: 1536Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: prosa-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: worker
