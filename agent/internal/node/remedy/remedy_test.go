package remedy

import (
	"strings"
	"testing"

	"github.com/podmedic/podmedic/reconcile"
)

func TestUnknownActionIsAnError(t *testing.T) {
	_, err := Executor{}.Begin(t.Context(), Request{Remedy: &reconcile.Remedy{Action: "reboot"}})
	if err == nil || !strings.Contains(err.Error(), "reboot") {
		t.Errorf("got %v", err)
	}
}
