package reconcile

import (
	"slices"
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

// likelySidecars finds a Job's pod in which only well-known sidecars run on. It is a guess, so it
// comes with no remedy.
func likelySidecars(r *ruleRun) []evidence {
	if r.controllerKind() != kindJob || r.options.mainNamed {
		return nil
	}
	wellKnown := func(c container) bool { return slices.Contains(wellKnownSidecars, c.Name) }
	work := filter(r.withRole(RoleMain), func(c container) bool { return !wellKnown(c) })
	likely := filter(r.withRole(RoleMain), wellKnown)
	if !slices.ContainsFunc(likely, container.runs) || !r.allFinished(work) {
		return nil
	}
	e := evidence{
		diagnosis: diagnosis{cause: causeUndeclaredSidecar, containers: likely, related: work},
		started:   r.clocks.track("likely", r.workEnded()), minAfter: likelyAfter,
	}
	// The Job says which CronJob to change.
	if r.awaitLookup(e.started.Add(max(r.rule.After, likelyAfter))) {
		r.lookups.requestOwnerRarely()
	}
	return []evidence{e}
}
