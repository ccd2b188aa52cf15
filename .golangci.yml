version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
  settings:
    gocritic:
      enabled-checks: [importShadow]
    misspell:
      ignore-rules: [cancelled, signalled]
    depguard:
      rules:
        everywhere:
          deny:
            - pkg: k8s.io/kubernetes
              desc: it is not a library; use the staged k8s.io modules
            - pkg: sigs.k8s.io/controller-runtime
              desc: one informer and one queue need only client-go
        product:
          files: ["!$test", "!${base-path}/test/**"]
          deny:
            - pkg: github.com/podmedic/podmedic/test
              desc: test helpers stay out of the product
            - pkg: github.com/podmedic/podmedic/internal/test
              desc: test helpers stay out of the product
            - pkg: github.com/podmedic/podmedic/hack
              desc: release tooling stays out of the product
        # An allow list, so that no I/O, log or metric can come in under another name.
        reconcile:
          files: ["${base-path}/reconcile/**", "!$test"]
          list-mode: strict
          allow:
            - cmp$
            - crypto/sha256$
            - crypto/sha512$
            - encoding/json$
            - errors$
            - fmt$
            - iter$
            - maps$
            - math$
            - regexp$
            - slices$
            - sort$
            - strconv$
            - strings$
            - time$
            - unicode
            - github.com/distribution/reference$
            - k8s.io/api/
            - k8s.io/apimachinery/pkg/api/
            - k8s.io/apimachinery/pkg/apis/meta/v1$
            - k8s.io/apimachinery/pkg/labels$
            - k8s.io/apimachinery/pkg/types$
            - k8s.io/apimachinery/pkg/util/duration$
            - k8s.io/apimachinery/pkg/util/intstr$
            - k8s.io/apimachinery/pkg/util/sets$
            - k8s.io/apimachinery/pkg/util/validation$
            - k8s.io/apimachinery/pkg/util/version$
            - k8s.io/utils/ptr$
            - github.com/podmedic/podmedic/internal/limits$
            - github.com/podmedic/podmedic/internal/redact$
            - github.com/podmedic/podmedic/internal/restart$
            - github.com/podmedic/podmedic/internal/room$
            - github.com/podmedic/podmedic/internal/runtimes$
            - github.com/podmedic/podmedic/internal/text$
        node:
          files: ["${base-path}/agent/internal/node/**"]
          deny:
            - pkg: github.com/podmedic/podmedic/agent/internal/client
              desc: what runs on the node does not depend on what runs on a laptop
            - pkg: github.com/podmedic/podmedic/agent/internal/cli$
              desc: cli only wires the other packages
        client:
          files: ["${base-path}/agent/internal/client/**"]
          deny:
            - pkg: github.com/podmedic/podmedic/agent/internal/node
              desc: what runs on a laptop does not depend on what runs on the node
            - pkg: github.com/podmedic/podmedic/cri
              desc: a laptop has no runtime
            - pkg: github.com/podmedic/podmedic/agent/internal/cli$
              desc: cli only wires the other packages
        shared:
          files: ["${base-path}/internal/**"]
          deny:
            - pkg: github.com/podmedic/podmedic/agent
              desc: the shared packages come before the agent
            - pkg: github.com/podmedic/podmedic/cri
              desc: the shared packages come before the runtime's client
        cri:
          files: ["${base-path}/cri/**"]
          deny:
            - pkg: github.com/podmedic/podmedic/agent
              desc: of this module's layers, cri imports only reconcile
            - pkg: github.com/podmedic/podmedic/metrics
              desc: of this module's layers, cri imports only reconcile
            - pkg: k8s.io/client-go
              desc: cri talks to the runtime, not to the API server
        metrics:
          files: ["${base-path}/metrics/**"]
          deny:
            - pkg: github.com/podmedic/podmedic/agent
              desc: of this module's layers, metrics imports only reconcile
            - pkg: github.com/podmedic/podmedic/cri
              desc: of this module's layers, metrics imports only reconcile
    # Applies to reconcile alone (see exclusions), which needs these packages for their types.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: reconcile takes the time as an input
        - pattern: ^v1\.(Now|NowMicro)$
          msg: reconcile takes the time as an input
        - pattern: ^(fmt\.(Print|Scan).*|print|println)$
          msg: reconcile does no I/O
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^reconcile/
      - linters: [forbidigo]
        path: _test\.go$

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
