package snapshot

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func example(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile("testdata/v0.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func mustRead(t *testing.T, content string) *Snapshot {
	t.Helper()
	s, err := Read(strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// A field that is renamed or dropped would be missing from the second file.
func TestVersion1LosesNothing(t *testing.T) {
	var written bytes.Buffer
	if err := mustRead(t, example(t)).Write(&written); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(example(t), written.String()); diff != "" {
		t.Errorf("(-read +written):\n%s", diff)
	}
}

func TestReadsWhatShellsAndLaterReleasesWrite(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(example(t))
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"UTF-16":        utf16,
		"a UTF-8 BOM":   "\ufeff" + example(t),
		"CRLF":          strings.ReplaceAll(example(t), "\n", "\r\n"),
		"a further key": strings.Replace(example(t), "{", `{"later": true,`, 1),
	} {
		if diff := cmp.Diff(mustRead(t, example(t)), mustRead(t, content)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	const header = `{"kind": "podmedic.io/Snapshot", "version": 1`
	for _, test := range []struct{ content, want string }{
		{"", "empty"},
		{"kind: Pod", "not a podmedic snapshot"},
		{`{"kind": "Pod"}`, `its kind is "Pod"`},
		{`{"kind": "podmedic.io/Snapshot", "version": 2, "pods": 0}`, "newer snapshot (version 2)"},
		{header + `}`, "takenAt is missing"},
		{header + `, "pods": 0}`, "damaged"},
		{header + `, "takenAt": "2026-01-01T00:00:00Z", "pods": [{}]}`, "pods[0].pod is missing"},
		{example(t) + strings.Repeat(" ", MaxSize), "too large"},
	} {
		if _, err := Read(strings.NewReader(test.content)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.70q: got %v, want %q", test.content, err, test.want)
		}
	}
}

func TestEveryCutIsCalledACut(t *testing.T) {
	whole := strings.TrimSpace(example(t))
	for length := 1; length < len(whole); length += 7 {
		if _, err := Read(strings.NewReader(whole[:length])); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut after %q: %v", whole[max(0, length-20):length], err)
		}
	}
}
