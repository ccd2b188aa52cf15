# The right to delete pods, which DeletionBlocked needs to Act.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
