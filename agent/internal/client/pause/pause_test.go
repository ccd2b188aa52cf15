package pause

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	fake "github.com/podmedic/podmedic/agent/internal/client/internal/fakecluster"
	"github.com/podmedic/podmedic/agent/internal/fleet"
)

var (
	current  = fake.Reporting(fleet.Report{Version: "v0.2.0"})
	inDryRun = fake.Reporting(fleet.Report{Version: "v0.2.0", DryRun: true})
)

func (s *server) pause(reason string) (out, warnings string, err error) {
	return s.run(func(agents Switch) error { return agents.Pause(s.t.Context(), "kubeconfig user admin", reason) })
}

func (s *server) resume() (out, warnings string, err error) {
	return s.run(func(agents Switch) error { return agents.Resume(s.t.Context()) })
}

func (s *server) expectRecord(by, reason string) {
	s.t.Helper()
	if s.lease == nil {
		s.t.Fatal("there is no pause")
	}
	if got := fleet.PauseOf(s.current()); got.By != by || got.Reason != reason {
		s.t.Errorf("the record is %+v, want %q and %q", got, by, reason)
	}
}

func expectContains(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in %q", part, got)
		}
	}
}

func TestPauseWritesTheLeaseFirst(t *testing.T) {
	s := newServer(t, fake.Agent("a", current), fake.Agent("b", current, fake.NotReadyFor(time.Hour)))
	out, warnings, err := s.pause("storage\x1b[2J outage")
	if want := []string{"apply", "whoami", "sign", "list"}; err != nil || warnings != "" || !slices.Equal(s.requests, want) || strings.Contains(out, "STILL ACT") {
		t.Errorf("got %q, %q and %v after %v", out, warnings, err, s.requests)
	}
	expectContains(t, out, "podmedic is paused.", "by oncall@example.com at 2026-03-01 02:30:00 UTC (storage\ufffd[2J outage)", "holds for 2 running agents", "podmedic resume")
	s.expectRecord("oncall@example.com", "storage\ufffd[2J outage")
}

func TestPauseNeedsNoAgent(t *testing.T) {
	s := newServer(t)
	out, _, err := s.pause("")
	if expectContains(t, out, "podmedic is paused.", "No agent's pod was found"); err != nil {
		t.Error(err)
	}
	s.expectRecord("oncall@example.com", "")
}

func TestASecondPauseKeepsTheFirstRecord(t *testing.T) {
	for _, first := range []string{"outage", ""} {
		// Without the API server's name, both pauses have the same holder.
		for refused, by := range map[string]string{"": "oncall@example.com", "whoami": "kubeconfig user admin"} {
			s := newServer(t, fake.Agent("old"))
			s.refuse[refused] = http.StatusForbidden
			if _, _, err := s.pause(first); err != nil {
				t.Fatal(err)
			}
			s.user = "admin@example.com"
			out, _, err := s.pause("another")
			if expectContains(t, out, "already paused", "by "+by, "MAY STILL ACT"); err != nil {
				t.Error(err)
			}
			s.expectRecord(by, first)
		}
	}
}

func TestAPauseThatWasMadeByHandIsNotClaimed(t *testing.T) {
	s := newServer(t)
	s.create()
	out, _, err := s.pause("mine")
	if expectContains(t, out, "already paused", "by an unknown user"); err != nil {
		t.Error(err)
	}
	s.expectRecord("an unknown user", "")
}

func TestAFailedLookupNeitherStopsNorHidesThePause(t *testing.T) {
	for refused, want := range map[string]struct{ by, warning string }{
		"whoami": {"kubeconfig user admin", "lacks the name"},
		"sign":   {"kubeconfig user admin", "lacks the name"},
		"list":   {"oncall@example.com", "cannot tell whether there is one"},
	} {
		for _, code := range []int{http.StatusForbidden, http.StatusInternalServerError} {
			s := newServer(t)
			s.refuse[refused] = code
			out, warnings, err := s.pause("outage")
			if expectContains(t, out+warnings, "podmedic is paused.", "by "+want.by, "the pause holds", want.warning); err != nil {
				t.Errorf("%s fails with %d: %v", refused, code, err)
			}
			s.expectRecord(want.by, "outage")
		}
	}
}

func TestPauseFailsIfTheLeaseIsNotWritten(t *testing.T) {
	for code, want := range map[int]string{http.StatusForbidden: "create and patch the Lease", http.StatusInternalServerError: "agents still act"} {
		s := newServer(t)
		s.refuse["apply"] = code
		if out, _, err := s.pause(""); out != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("after %d: got %q and %v", code, out, err)
		}
	}
}

func TestPauseNamesTheAgentsThatMayNotObey(t *testing.T) {
	s := newServer(t, fake.Agent("new", current), fake.Agent("old-1"), fake.Agent("old-2", fake.NotReadyFor(time.Hour)),
		fake.Agent("pulling", fake.BadImage), fake.Agent("evicted", fake.Evicted))
	out, _, err := s.pause("")
	expectContains(t, out, "holds for 1 running agent.", "node pulling does not run yet", "MAY STILL ACT: the agent on 2 nodes (old-1 and old-2).",
		"dryRun: true", "kubectl edit configmap -n podmedic podmedic")
	if err != nil || strings.Contains(out, "evicted") {
		t.Errorf("got %q and %v", out, err)
	}
}

func TestResumeSaysWhoHadPausedAndWhatFollows(t *testing.T) {
	for want, pods := range map[string][]*corev1.Pod{
		"(outage). Remedies that came due":                          {fake.Agent("a", current)},
		"Every ready agent is in a dry run":                         {fake.Agent("a", inDryRun)},
		"b is in a dry run, so it goes on only reporting. Remedies": {fake.Agent("a", current), fake.Agent("b", inDryRun)},
		"No agent is ready":                                         {fake.Agent("a", fake.BadImage)},
	} {
		s := newServer(t, pods...)
		if _, _, err := s.pause("outage"); err != nil {
			t.Fatal(err)
		}
		out, _, err := s.resume()
		if expectContains(t, out, "resumed. It was paused by oncall@example.com", want); err != nil || s.lease != nil {
			t.Errorf("the pause has not ended: %v", err)
		}
		if out, _, err = s.resume(); err != nil || out != "podmedic is not paused." {
			t.Errorf("a second resume: got %q and %v", out, err)
		}
	}
}

func TestResumeFailsOnlyIfThePauseStays(t *testing.T) {
	for _, tc := range []struct {
		refused string
		code    int
		want    string
	}{
		{"get", http.StatusForbidden, "get and delete the Lease"},
		{"delete", http.StatusConflict, "still paused"},
		{"delete", http.StatusInternalServerError, "could not resume"},
		{"list", http.StatusForbidden, "cannot tell whether the agents are ready"},
	} {
		s := newServer(t)
		s.create()
		s.refuse[tc.refused] = tc.code
		out, said, err := s.resume()
		if stays := s.lease != nil; (err != nil) != stays || strings.Contains(out, "is resumed") == stays {
			t.Errorf("%+v: got %q and %v", tc, out, err)
		}
		if err != nil {
			said = err.Error()
		}
		expectContains(t, said, tc.want)
	}
}
