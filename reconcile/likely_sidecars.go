package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// likelyAfter gives a proxy that watches for the end of the work the time to leave by itself.
const likelyAfter = 30 * time.Second

// wellKnownSidecars are the container names that common proxies and agents are injected or documented with.
var wellKnownSidecars = []string{
	"istio-proxy", "linkerd-proxy", "envoy", "envoy-sidecar", "consul-dataplane", "kuma-sidecar", "daprd",
	"cloud-sql-proxy", "cloudsql-proxy", "alloydb-auth-proxy", "pgbouncer", "oauth2-proxy", "azwi-proxy",
	"vault-agent", "fluent-bit", "fluentbit", "fluentd", "filebeat", "promtail", "vector",
	"otc-container", "otel-collector", "aws-otel-collector", "jaeger-agent", "datadog-agent", "xray-daemon",
}

// likelySidecars reports a Job's pod in which only well-known sidecars run on. It is a guess, so it
// comes with no remedy.
func (p *podView) likelySidecars() []evidence {
	if p.controllerKind() != kindJob || p.wishes.mainNamed {
		return nil
	}
	wellKnown := func(m member) bool { return slices.Contains(wellKnownSidecars, m.Name) }
	work := filter(p.withRole(RoleMain), func(m member) bool { return !wellKnown(m) })
	likely := filter(p.withRole(RoleMain), wellKnown)
	if !slices.ContainsFunc(likely, member.runs) || !p.allFinished(work) {
		return nil
	}
	names := strings.ReplaceAll(memberNames(slices.Concat(p.withRole(RoleDeclaredSidecar), likely)), " ", "")
	return []evidence{{
		started:  p.since("likely", p.workEnded()),
		minAfter: likelyAfter,
		facts: fmt.Sprintf("The Job's other containers are finished (%s), and only %s runs on, which looks like a sidecar.",
			describeExits(work), memberNames(likely)),
		obstacle: "podmedic does not act on a guess.",
		advice:   fmt.Sprintf("If it is one, add the annotation %s: %q to this pod and to the Job's pod template.", AnnotationSidecars, names),
	}}
}
