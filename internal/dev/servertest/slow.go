package servertest

import (
	"os"
	"testing"
)

// SkipUnlessAsked is for the suites that take minutes, and need a browser or PostgreSQL. CI always asks for them.
func SkipUnlessAsked(t *testing.T, needs string) {
	t.Helper()
	if os.Getenv("SANDBOXCTL_REQUIRE_TOOLS") == "" {
		t.Skipf("this suite takes minutes and needs %s; set SANDBOXCTL_REQUIRE_TOOLS=1 to run it, as .ci/run does", needs)
	}
}
