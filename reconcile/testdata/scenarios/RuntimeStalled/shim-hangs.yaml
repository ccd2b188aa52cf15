# Nobody has deleted the pod, and neither the API nor CRI shows a change.
- at: 0s
  never: [^read]
  pod:
    spec:
      restartPolicy: Always
      containers: [{name: app}]
  containers: [{id: app-0, state: Running}]
  shown: true
  lookups: {host: {hungShims: [app-0]}}
- at: 1m
  never: [Stuck=False]
  mayHang: true
- at: 2m
- {at: 3m, restart: true}
- at: 4m
  never: []
  lookups: {host: {}}

--- # decisions
|
  at 0s:
    nothing
  at 1m0s:
    suspect RuntimeStalled/ShimHangs, due at 2m0s
    read host
    wake at 1m15s
  at 2m0s:
    STUCK RuntimeStalled/ShimHangs [app]: The shim behind container app (app-0) does not answer the container runtime, so the container can be neither stopped nor seen to exit. Restart the runtime, which leaves other pods' containers running. On k3s, RKE2, k0s or MicroK8s, restart the distribution's own service. Elsewhere, run this on the node: systemctl restart containerd
    event RuntimeStalled
    write Stuck=True (RuntimeStalled)
    write Findings=True (ShimHangs)
    read host
    wake at 2m15s
  at 3m0s:
    STUCK RuntimeStalled/ShimHangs [app]: The shim behind container app (app-0) does not answer the container runtime, so the container can be neither stopped nor seen to exit. Restart the runtime, which leaves other pods' containers running. On k3s, RKE2, k0s or MicroK8s, restart the distribution's own service. Elsewhere, run this on the node: systemctl restart containerd
    read host
    wake at 3m15s
  at 4m0s:
    write Stuck=False (NoRuleHolds)
    write Findings=False (NoRuleHolds)
    read host
    wake at 4m15s
