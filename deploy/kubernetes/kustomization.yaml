# The API and the workers, on a PostgreSQL of your own. See docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: prosa
resources: [api.yaml, worker.yaml, ingress.yaml]
labels:
  - pairs:
      app.kubernetes.io/name: prosa
    includeSelectors: true
patches:
  - path: pod.yaml
    target:
      kind: Deployment

images:
  - name: prosa
    newName: registry.example.com/prosa
    newTag: set-me

# Any setting of docs/operating.md that is not secret. A change restarts the pods.
configMapGenerator:
  - name: prosa
    literals:
      - PROSA_PUBLIC_URL=https://prosa.example.com
