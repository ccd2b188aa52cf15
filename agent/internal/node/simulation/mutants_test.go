package simulation

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var runMutants = flag.Bool("mutants", false, "build the agent without each safety check in turn, and expect the simulation to fail")

// mutants each take one safety check out of the source.
var mutants = []struct{ name, file, check, without, caught string }{
	{"wait for the Lease", "reconcile/judge.go", "if !e.notKubelets {", "if false {", "kubelet that is down|yet to terminate"},
	{"restart the clock after an outage", "reconcile/kubelet.go", "latest(started, p.Lookups.Lease.UpSince)", "started", "while the kubelet is terminating"},
	{"API shows the work's exit", "reconcile/rule_sidecars_outlive_work.go", "case p.workConfirmed():", "case true:", "where none belongs"},
	{"Event of a kill", "reconcile/killed_work.go", `e.Reason == "Killing" &&`, "false &&", "where none belongs"},
	{"dropped Events", "reconcile/events.go", "timesRecorded(events) >= eventBurst", "false", "where none belongs"},
	{"Lease during a slow look", "agent/internal/node/lookup/lookup.go", "maxAge := held.leaseAge", "maxAge := 0 * held.leaseAge", "still there|neither evicted"},
	{"ignore annotation", "reconcile/judge.go", "case p.wishes.ignore:", "case false:", "where none belongs"},
	{"runtime is the kubelet's", "reconcile/decide.go", "case !in.Node.RuntimeMatches &&", "case false &&", "healthy pod|not stopped"},
	{"claim of a hook", "reconcile/stop.go", "case slices.Contains(claimed,", "case false && slices.Contains(claimed,", "second preStop hook"},
	{"critical pods", "reconcile/owner.go", "0) >= criticalPriority", "0) < 0", "critical pod"},
	{"live read", "agent/internal/node/controller/sync.go", "if !live {", "if true {", "healthy pod|ended by its deletion|where none belongs|yet to terminate"},
}

// TestMutants shows that the simulation can fail. Without -mutants it only keeps the list up to date,
// since each mutant costs a build.
func TestMutants(t *testing.T) {
	for _, m := range mutants {
		t.Run(m.name, func(t *testing.T) {
			path, _ := filepath.Abs("../../../../" + m.file)
			source, err := os.ReadFile(path)
			if err != nil || strings.Count(string(source), m.check) != 1 {
				t.Fatalf("%s does not have %q exactly once (%v)", m.file, m.check, err)
			}
			if !*runMutants {
				return
			}
			mutated, overlay := filepath.Join(t.TempDir(), "mutant.go"), filepath.Join(t.TempDir(), "overlay.json")
			replace, _ := json.Marshal(map[string]map[string]string{"Replace": {path: mutated}})
			for file, content := range map[string]string{mutated: strings.Replace(string(source), m.check, m.without, 1), overlay: string(replace)} {
				if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			out, _ := exec.Command("go", "test", "-vet=off", "-overlay", overlay, "-run", "TestSimulation", ".", "-seeds", "100").CombinedOutput()
			violation := regexp.MustCompile(`at \S+, uid-.*(` + m.caught + `).*`).Find(out)
			if violation == nil {
				t.Fatalf("not caught as expected:\n%s", out)
			}
			t.Logf("%s: %s", regexp.MustCompile(`seed \d+`).Find(out), violation)
		})
	}
}
