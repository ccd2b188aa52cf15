package cri

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func listen(t *testing.T, path string) *net.UnixListener {
	t.Helper()
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func TestFindSocket(t *testing.T) {
	dir := t.TempDir()
	up, down, file, missing := filepath.Join(dir, "up"), filepath.Join(dir, "down"), filepath.Join(dir, "file"), filepath.Join(dir, "missing")
	listen(t, up)
	stopped := listen(t, down)
	stopped.SetUnlinkOnClose(false)
	if err := errors.Join(stopped.Close(), os.WriteFile(file, nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	for name, tc := range map[string]struct {
		endpoint   string
		candidates []string
		want, says string
	}{
		"URL":                          {endpoint: "unix://" + up, want: up},
		"path":                         {endpoint: up, candidates: []string{down}, want: up},
		"runtime that is down":         {endpoint: down, want: down},
		"first candidate that exists":  {candidates: []string{missing, down, up}, want: down},
		"another scheme":               {endpoint: "npipe://" + up, says: "is not a Unix socket"},
		"missing socket":               {endpoint: missing, candidates: []string{up}, says: missing + " does not exist: set --runtime-endpoint"},
		"plain file":                   {endpoint: file, says: file + " is not a socket"},
		"folder":                       {endpoint: dir, says: dir + " is not a socket"},
		"no candidate":                 {candidates: []string{missing}, says: "no runtime socket found at " + missing},
		"candidate that is not usable": {candidates: []string{file, up}, says: file + " is not a socket"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := findSocket(tc.endpoint, tc.candidates)
			if tc.says == "" && (err != nil || got != tc.want) {
				t.Errorf("got %q and error %v, want %q", got, err, tc.want)
			}
			if tc.says != "" && (err == nil || !strings.Contains(err.Error(), tc.says)) {
				t.Errorf("got error %v, want one that says %q", err, tc.says)
			}
		})
	}
}

func TestSocketPermission(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root is refused nothing")
	}
	path := filepath.Join(t.TempDir(), "socket")
	listen(t, path)
	if err := os.Chmod(path, 0); err != nil {
		t.Fatal(err)
	}
	if _, err := findSocket(path, nil); err == nil || !strings.Contains(err.Error(), "run as the socket's owner") {
		t.Errorf("got error %v", err)
	}
}
