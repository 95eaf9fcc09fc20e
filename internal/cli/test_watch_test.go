package cli_test

import (
	"bufio"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/cli"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

func TestWatchRunsAgainAfterEachChange(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot interrupt itself on Windows")
	}
	testkit.Enter(t, testkit.Files{
		"p/pack.toml": `depends = ["dep"]`, "p/tests/a.lua": `assert(require("dep:answer") == 42)`, "dep/lib/answer.lua": "return 4",
	})
	reader, writer := io.Pipe()
	status := make(chan int)
	go func() { status <- cli.Run(strings.Fields("test p --watch --lcov p/lcov.info"), nil, writer, writer) }()
	lines := bufio.NewScanner(reader)
	nextRun := func() (output string) {
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "waiting") {
			output += lines.Text() + "\n"
		}
		return output
	}
	assert.Contains(t, nextRun(), "0 passed, 1 failed")
	testkit.Write(t, testkit.Files{"p/items/new.toml": "[x"})
	assert.Regexp(t, `(?s)new.toml changed.*no tests ran`, nextRun())
	require.NoError(t, os.Remove("p/items/new.toml"))
	assert.Contains(t, nextRun(), "0 passed, 1 failed")
	testkit.Write(t, testkit.Files{"dep/lib/answer.lua": "return 42"})
	assert.Regexp(t, `(?s)answer.lua changed.*1 passed`, nextRun())

	self, err := os.FindProcess(os.Getpid())
	require.NoError(t, err)
	require.NoError(t, self.Signal(os.Interrupt))
	assert.Zero(t, <-status)
	testkit.Run("", "test nope --watch").Refused(t, "nope")
}
