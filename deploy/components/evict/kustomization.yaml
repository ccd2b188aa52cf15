# The right to evict, which InitSkipped, StartStalled and RolloutBlocked need to Act.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
