# Kubernetes 1.29 has no stable ValidatingAdmissionPolicy, and its tokens do not name their
# node. Without the policy, RBAC alone confines the agent: see docs/security.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
