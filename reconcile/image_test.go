package reconcile

import (
	"strings"
	"testing"
)

func TestSameImage(t *testing.T) {
	digest, other := "@sha256:"+strings.Repeat("a", 64), "@sha256:"+strings.Repeat("b", 64)
	for _, tc := range []struct {
		spec, reported string
		want           bool
	}{
		{"busybox", "docker.io/library/busybox:latest", true},
		{"docker.io/busybox:1", "docker.io/library/busybox:1", true},
		{"index.docker.io/team/app:1", "docker.io/team/app:1", true},
		{"example.com:5000/app", "example.com:5000/app:latest", true},
		{"app:1" + digest, "mirror.example.com/app" + digest, true},
		{"app:1", "docker.io/library/app:2", false},
		{"app:1", "example.com/app:1", false},
		{"app:1" + digest, "docker.io/library/app:1", false},
		{"app" + digest, "docker.io/library/app" + other, false},
		{"Not a name", "docker.io/library/app:1", false},
	} {
		if got := sameImage(tc.spec, tc.reported); got != tc.want {
			t.Errorf("%s and %s: got %t", tc.spec, tc.reported, got)
		}
	}
}
