package cri

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLinkLog(t *testing.T) {
	dir := t.TempDir()
	sidecar, standIn := filepath.Join(dir, "0.log"), filepath.Join(dir, "1.out")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	expectKept := func(want string) {
		t.Helper()
		must(linkLog(sidecar, standIn))
		if kept, err := os.ReadFile(standIn); string(kept) != want {
			t.Errorf("the link holds %q, want %q: %v", kept, want, err)
		}
	}
	must(os.WriteFile(sidecar, []byte("so far"), 0o644))
	expectKept("so far")
	must(os.Rename(sidecar, sidecar+".rotated"))
	expectKept("so far")
	must(os.WriteFile(sidecar, []byte("last lines"), 0o644))
	expectKept("last lines")
	must(os.Remove(sidecar))
	expectKept("last lines")

	if err := linkLog(filepath.Join(dir, "elsewhere", "0.log"), standIn); err == nil {
		t.Error("a folder that is out of reach is no error")
	}
}
