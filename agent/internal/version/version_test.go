package version

import (
	"regexp"
	"runtime/debug"
	"testing"
)

func TestFormat(t *testing.T) {
	revision := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef0123456789abcdef01234567"}
	clean := debug.BuildSetting{Key: "vcs.modified", Value: "false"}
	modified := debug.BuildSetting{Key: "vcs.modified", Value: "true"}
	for _, test := range []struct {
		name     string
		commit   string
		settings []debug.BuildSetting
		want     string
	}{
		{"no stamp", "", nil, "v1.2.3"},
		{"go install in a clone", "", []debug.BuildSetting{revision, clean}, "v1.2.3+0123456789ab"},
		{"go install with local changes", "", []debug.BuildSetting{modified, revision}, "v1.2.3+0123456789ab.dirty"},
		{"local changes before any commit", "", []debug.BuildSetting{modified}, "v1.2.3"},
		{"the Makefile's commit wins", "fedcba987654", []debug.BuildSetting{revision}, "v1.2.3+fedcba987654"},
	} {
		if got := format("v1.2.3\n", test.commit, test.settings); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestStringIsASemanticVersion(t *testing.T) {
	if got := String(); !regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.]+)?(\+[\w.]+)?$`).MatchString(got) {
		t.Errorf("String() = %q", got)
	}
}

func TestDiffer(t *testing.T) {
	for _, test := range []struct {
		own, other string
		want       bool
	}{
		{"v0.1.0", "v0.1.0", false},
		{"v0.1.0", "v0.2.0", true},
		{"v0.1.0", "v0.1.0+abc", false},
		{"v0.1.0+abc", "v0.1.0", false},
		{"v0.1.0+abc", "v0.1.0+abc", false},
		{"v0.1.0+abc", "v0.1.0+def", true},
		{"v0.1.0+abc", "", false},
	} {
		if got := differ(test.own, test.other); got != test.want {
			t.Errorf("differ(%q, %q) = %t", test.own, test.other, got)
		}
	}
}
