package web_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// TestInChromium runs the tests in browser/. CHROMIUM may name another build of it.
func TestInChromium(t *testing.T) {
	chromium, noChromium := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	_, noNode := exec.LookPath("node")
	_, noDriver := os.Stat("node_modules/playwright-core")
	if err := cmp.Or(noChromium, noNode, noDriver); err != nil {
		require.Empty(t, os.Getenv("SANDBOXCTL_REQUIRE_TOOLS"), "the browser tests are required: %v", err)
		t.Skipf("these need chromium, node, and `npm ci` in internal/hosting/web: %v", err)
	}
	scripts, err := filepath.Glob("browser/*.js")
	require.NoError(t, err)
	for _, script := range scripts {
		require.FileExists(t, script) // looking at it lets a change undo go test's cache
	}
	program, err := os.Executable()
	require.NoError(t, err)
	node := exec.CommandContext(t.Context(), "node", "--test-reporter=spec", "browser/all.js")
	node.Env = append(os.Environ(), servertest.ActVariable+"=1", "SANDBOXCTL="+program, "CHROMIUM="+chromium)
	output, err := node.CombinedOutput()
	t.Log(string(output))
	require.NoError(t, err)
}
