package conformance_test

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/conformance"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
)

func TestCases(t *testing.T) {
	cases, err := fs.Glob(conformance.Files(), "cases/*.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	testkit.EnterYard(t, nil)
	for _, name := range cases {
		t.Run(name, func(t *testing.T) { runCase(t, name, "--pack pack --world yard.toml") })
	}
}

func TestGames(t *testing.T) {
	cases, err := fs.Glob(conformance.Files(), "games/*/*.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, cases)
	testkit.EnterYard(t, nil)
	for _, name := range cases {
		t.Run(name, func(t *testing.T) { runCase(t, name, "--game "+path.Base(path.Dir(name))) })
	}
}

func TestModding(t *testing.T) {
	testkit.EnterYard(t, nil)
	report := testkit.Run("", "test --pack pack --world yard.toml modding/kitchen modding/stall").OK(t)
	require.Contains(t, report, "5 passed, 0 failed")
}

// runCase matches each request of a file, one a line, against its "expect".
func runCase(t *testing.T, name, flags string) {
	results := map[engine.Value][]engine.Value{} // by line
	for _, result := range testkit.Run("", "run --json "+flags+" "+name).Objects(t) {
		if result.Field("follow_up") == nil {
			results[result.Field("line")] = append(results[result.Field("line")], result)
		}
	}
	for i, text := range strings.Split(testkit.ReadFile(t, name), "\n") {
		if strings.TrimSpace(text) == "" || strings.HasPrefix(text, "#") {
			continue
		}
		request, got := testkit.Object(t, text), results[engine.Number(i+1)]
		repeat, _ := request.Field("repeat").(engine.Number)
		require.Len(t, got, max(int(repeat), 1), "line %d", i+1)
		for _, result := range got {
			mismatch := expect.Match(request.Field("expect"), result)
			require.Nil(t, mismatch, "line %d: %v", i+1, mismatch)
		}
	}
}
