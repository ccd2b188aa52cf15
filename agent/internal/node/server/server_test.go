package server

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/podmedic/podmedic/agent/internal/node/controller"
	"github.com/podmedic/podmedic/metrics"
)

func TestRoutes(t *testing.T) {
	registry := prometheus.NewRegistry()
	metrics.New(registry, "test")
	down := errors.New("connection refused")
	for _, test := range []struct {
		method, path string
		runtimeErr   error
		profiler     bool
		code         int
		body         string
	}{
		{"GET", "/livez", down, false, http.StatusOK, "ok"},
		{"GET", "/readyz", nil, false, http.StatusOK, "[+]api ok\n[+]runtime ok\n"},
		{"GET", "/readyz", down, false, http.StatusServiceUnavailable, "[+]api ok\n[-]runtime failed: connection refused\n"},
		{"GET", "/metrics", down, false, http.StatusOK, "podmedic_findings"},
		{"POST", "/metrics", nil, false, http.StatusMethodNotAllowed, ""},
		{"GET", "/", nil, false, http.StatusNotFound, ""},
		{"GET", "/debug/pprof/heap", nil, false, http.StatusNotFound, ""},
		{"GET", "/debug/pprof/heap?debug=1", nil, true, http.StatusOK, "heap profile"},
	} {
		health := func() []controller.Check {
			return []controller.Check{{Name: metrics.DependencyAPI}, {Name: metrics.DependencyRuntime, Err: test.runtimeErr}}
		}
		response := httptest.NewRecorder()
		Handler(registry, health, test.profiler).ServeHTTP(response, httptest.NewRequest(test.method, test.path, nil))
		if response.Code != test.code || !strings.Contains(response.Body.String(), test.body) {
			t.Errorf("%s %s: got %d %q, want %d with %q", test.method, test.path, response.Code, response.Body, test.code, test.body)
		}
	}
}
