# The right to evict, for the rules that evict when they are set to Act: see docs/rules.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
