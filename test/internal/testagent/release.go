package testagent

import (
	"errors"
	"os"
	"strconv"
	"testing"

	"github.com/podmedic/podmedic/test/internal/tools"
)

// LastRelease returns the path of the last release's binary, for ProcessOptions.Binary. It skips the test
// in a checkout that lacks that commit. With CI=true that fails it instead.
func LastRelease(tb testing.TB) string {
	tb.Helper()
	cache, err := tools.OpenCache(tb.Logf)
	if err != nil {
		tb.Fatal(err)
	}
	binary, err := cache.ReleaseBinary(tb.Context(), tools.LastRelease)
	if ci, _ := strconv.ParseBool(os.Getenv("CI")); errors.Is(err, tools.ErrNoHistory) && !ci {
		tb.Skipf("left out: %v", err)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return binary
}
