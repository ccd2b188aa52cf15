# The right to delete pods, for the rules that delete when they are set to Act: see docs/rules.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
