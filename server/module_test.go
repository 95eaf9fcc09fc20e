package server_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

func TestAProgramInAnotherModule(t *testing.T) {
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	version := regexp.MustCompile(`(?m)^go \S+`).FindString(testkit.ReadFile(t, "../go.mod"))
	testkit.Enter(t, testkit.Files{
		"main.go": testkit.ReadFile(t, "testdata/program/main.go"),
		"go.mod":  "module example.org/program\n" + version + "\n",
		"go.work": fmt.Sprintf("%s\nuse .\nuse %q\n", version, root),
	})
	var messages strings.Builder
	program := exec.CommandContext(t.Context(), "go", "run", ".", filepath.Join(root, "pack", "testdata", "vampire"))
	// The other flags stay, so that the build can use what was compiled for the tests.
	program.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=", "GOFLAGS="+os.Getenv("GOFLAGS")+" -mod=readonly")
	program.Stderr = &messages
	output, err := program.Output()
	require.NoError(t, err, messages.String())
	assert.Contains(t, string(output), "join true\nbite true\n")
	assert.Contains(t, string(output), `"output":{"bites":2}`)
	assert.Contains(t, messages.String(), "ada bites")
}
