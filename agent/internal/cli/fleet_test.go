package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// uninstalledServer returns the kubeconfig of a cluster that has nothing but a record of evictions. It accepts
// a pause, and refuses every other write.
func uninstalledServer(t *testing.T) string {
	t.Helper()
	const leases = " /apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/"
	mux := http.NewServeMux()
	answer := func(pattern string, code int) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if r.Method != http.MethodPatch {
				body = []byte(`{"metadata": {"namespace": "kube-node-lease", "name": "podmedic-evictions"}}`)
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(code)
			_, _ = w.Write(body)
		})
	}
	answer("GET /", http.StatusOK)
	answer("GET"+leases+"podmedic-pause", http.StatusNotFound)
	answer("PATCH"+leases+"podmedic-pause", http.StatusCreated)
	answer("/", http.StatusForbidden)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return tempFileWith(t, fmt.Sprintf(`
current-context: test
clusters: [{name: test, cluster: {server: %q}}]
users: [{name: oncall, user: {}}]
contexts: [{name: test, context: {cluster: test, user: oncall}}]
`, server.URL))
}

func TestFleetCommands(t *testing.T) {
	kubeconfig := uninstalledServer(t)
	for _, tc := range []struct {
		args, stdin, stdout, stderr string
		code                        int
	}{
		{args: "doctor", stdout: "no agent in any namespace", stderr: "podmedic: found 1 fault", code: 1},
		{args: "doctor --agent-namespace ops", stdout: "no agent in namespace ops", code: 1},
		{args: "doctor -o json", stdout: `"cause": "NotInstalled"`, code: 1},
		{args: "doctor -o xml", stderr: "only json", code: 1},
		{args: "pause --reason outage", stdout: "Paused by kubeconfig user oncall", stderr: "the pause holds"},
		{args: "pause --as oncall", stdout: "Paused by oncall"},
		{args: "pause -n shop", stdout: "is paused", stderr: "pause concerns the whole cluster"},
		{args: "resume", stdout: "not paused"},
		{args: "cleanup", stdout: "podmedic-evictions", stderr: "pass --yes", code: 1},
		{args: "cleanup", stdin: "n\n", stderr: "nothing was changed", code: 1},
		{args: "cleanup", stdin: "y\n", stderr: "could not clean up", code: 1},
		{args: "cleanup --yes", stdout: "removed 0 Leases", stderr: "could not clean up", code: 1},
		{args: "cleanup --yes -n shop", stderr: "takes no --namespace", code: 1},
	} {
		stdout, stderr, code := runProgram(t, tc.stdin, append([]string{"kubectl-podmedic"}, append(strings.Fields(tc.args), "--kubeconfig", kubeconfig)...)...)
		if code != tc.code || !strings.Contains(stdout, tc.stdout) || !strings.Contains(stderr, tc.stderr) || strings.HasSuffix(tc.args, "json") && !json.Valid([]byte(stdout)) {
			t.Errorf("%s: exit code %d\n%s%s", tc.args, code, stdout, stderr)
		}
	}
}
