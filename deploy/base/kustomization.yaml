apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# No `namespace:` here: it would move the Lease role out of kube-node-lease.
resources:
  - namespace.yaml
  - rbac.yaml
  - config.yaml
  - daemonset.yaml
