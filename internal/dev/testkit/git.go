package testkit

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

// NeedGit skips the test where git is not installed, or fails it if SANDBOXCTL_REQUIRE_TOOLS is set.
func NeedGit(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		require.Empty(t, os.Getenv("SANDBOXCTL_REQUIRE_TOOLS"), "git is required")
		t.Skip("git is not installed")
	}
}

// Git runs git without the machine's configuration and with a fixed author and time, so that commits
// have the same hashes everywhere. It requires success, and returns both output streams as one.
func Git(t testing.TB, args ...string) string {
	t.Helper()
	NeedGit(t)
	command := exec.Command("git", append([]string{"-c", "init.defaultBranch=main"}, args...)...)
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
	}
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		command.Env = append(command.Env, role+"NAME=test", role+"EMAIL=test@example.com", role+"DATE=2000-01-01T00:00:00Z")
	}
	output, err := command.CombinedOutput()
	require.NoError(t, err, "git %q: %s", args, output)
	return string(output)
}
