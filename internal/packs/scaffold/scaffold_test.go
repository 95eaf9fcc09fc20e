package scaffold_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/cli"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// run is [testkit.Run] for arguments that may hold spaces.
func run(args ...string) testkit.Outcome {
	var stdout, stderr strings.Builder
	status := cli.Run(args, io.MultiReader(), &stdout, &stderr)
	return testkit.Outcome{Status: status, Stdout: stdout.String(), Stderr: stderr.String()}
}

func TestStartersOfAnyNamePassAndLoadTogether(t *testing.T) {
	testkit.Enter(t, nil)
	require.NoError(t, os.Mkdir("empty", 0o777))
	folders := []string{"empty", "my-pack", "my_pack", "My Pack", "my.pack", "日本", "中国", "7", "./-x", "it's", "deep/er/iron", "STARTER", strings.Repeat("long", 50)}
	for _, folder := range folders {
		assert.Contains(t, run("new", folder).OK(t), "sandboxctl test ")
	}
	run(append([]string{"check", "--json"}, folders...)...).Prints(t, `{"ok":true,"warnings":0}`)
	got := run(append([]string{"test", "--json"}, folders...)...)
	got.Prints(t, `{"passed":13,"failed":0}`)
	assert.Empty(t, got.Stderr)
}

func TestTheNextCommandsWork(t *testing.T) {
	testkit.Enter(t, nil)
	_, next, _ := strings.Cut(run("new", "mine").OK(t), "Try next:\n")
	require.NotEmpty(t, next)
	for line := range strings.Lines(next) {
		got := testkit.Run("", strings.TrimPrefix(line, "  sandboxctl "))
		assert.Contains(t, got.OK(t), "mine", line)
		assert.Empty(t, got.Stderr, line)
	}
	assert.Contains(t, run("new", "it's mine").OK(t), `s mine`)
}

// The starter's IDs are a prefix and one of these endings, so no prefix can make one of base's.
func TestNoStarterCanClashWithBase(t *testing.T) {
	testkit.Enter(t, testkit.Files{"p/pack.toml": `depends = ["base"]`, "p/scripts/a.lua": `
		for _, section in pairs(sandbox.rules) do for id in pairs(section) do print(id) end end`})
	ids := run("check", "p").Stderr + run("requests").OK(t)
	assert.Contains(t, ids, "stick")
	assert.NotRegexp(t, `_(tonic|zest|cheer)\b`, ids)
}

func TestNewRefusesAndWritesNothing(t *testing.T) {
	testkit.Enter(t, testkit.Files{"full/notes.txt": "mine", "file": "mine"})
	for folder, want := range map[string]string{
		"full": "is not empty", "file": "file: ", "file/below": "file", "base": "built-in", "a=b": "cannot", "./ a": "space", "a\x1b": `\x1b`,
	} {
		got := run("new", folder)
		got.Refused(t, want)
		assert.Empty(t, got.Stdout)
	}
	run("new").Refused(t, "name one folder")
	run("new", "--update-editor", "full").Refused(t, "is no pack")
	for folder, want := range map[string]int{".": 2, "full": 1} {
		entries, err := os.ReadDir(folder)
		require.NoError(t, err)
		assert.Len(t, entries, want)
	}
}

func TestUpdateEditorTouchesOnlyItsOwnFiles(t *testing.T) {
	testkit.Enter(t, testkit.Files{"old/items/a.toml": "# mine", "old/.luarc.json": "{}", "old/.sandboxctl/sandbox.lua": "stale"})
	run("new", "fresh").OK(t)
	run("new", "--update-editor", "old").OK(t)
	for _, file := range []string{".sandboxctl/sandbox.lua", ".sandboxctl/world.schema.json", ".taplo.toml"} {
		assert.Equal(t, testkit.ReadFile(t, "fresh/"+file), testkit.ReadFile(t, "old/"+file))
	}
	assert.Equal(t, "{}", testkit.ReadFile(t, "old/.luarc.json"))
	assert.Equal(t, "# mine", testkit.ReadFile(t, "old/items/a.toml"))
	assert.NoFileExists(t, "old/pack.toml")
	run("check", "--json", "old").Prints(t, `{"ok":true,"warnings":0}`)
}
