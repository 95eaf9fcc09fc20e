package games_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/games"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/dev/conformance"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
)

func TestEveryGameChecksAndPassesItsTests(t *testing.T) {
	require.NotEmpty(t, games.Names())
	for _, name := range games.Names() {
		t.Run(name, func(t *testing.T) {
			testkit.Run("", "check --json --game "+name).Prints(t, `{"ok":true,"warnings":0}`)
			assert.Regexp(t, `(?m)^[1-9]\d* passed, 0 failed$`, testkit.Run("", "test --game "+name).OK(t))
		})
	}
}

func TestSurvivalPublishesItsCoins(t *testing.T) {
	const day = `{"type":"join","actor":"ada"}{"type":"join","actor":"bob"}
		{"type":"pay","actor":"ada","to":"bob","coins":1}{"type":"leave","actor":"bob"}`
	objects := testkit.Run(day, "run --strict --quiet --json --stats --pack coins -").Objects(t)
	want := `{"metrics":{"coins:total":10},"players":{"ada":{"metrics":{"coins:coins":4}},"bob":{"metrics":{"coins:coins":6}}}}`
	assert.Nil(t, expect.Within(testkit.Object(t, want), objects[len(objects)-1]))
}

func TestFuzzFindsNothingInWhatWeShip(t *testing.T) {
	testkit.Enter(t, nil)
	testkit.Run("", "new starter").OK(t)
	searches := []string{"base --requests 5000", "starter --requests 5000"}
	for _, name := range games.Names() {
		requests := " --requests 5000"
		if name == "survival" { // whose packs share half
			requests = " --requests 30000"
		}
		searches = append(searches, "--game "+name+requests)
	}
	for _, search := range searches {
		assert.Contains(t, testkit.Run("", "fuzz --dry-run "+search).OK(t), "no faults in ")
	}
}

func TestEveryGameRunsAlikeWhenResumedOrCopied(t *testing.T) {
	for name, folder := range games.All() {
		t.Run(name, func(t *testing.T) {
			testkit.Enter(t, nil)
			copied := filepath.Join("copy", name)
			require.NoError(t, os.CopyFS(copied, folder))
			batches, world := batchesIn(t, conformance.Files(), "games/"+name), ""
			if len(batches) == 0 {
				batches = batchesIn(t, folder, "tests")
				if _, err := fs.Stat(folder, "tests/world.toml"); err == nil {
					world = " --world " + filepath.Join(copied, "tests", "world.toml")
				}
			}
			require.NotEmpty(t, batches)
			for file, batch := range batches {
				unbroken := runToSave(t, "--game "+name+world, batch)
				first, second := halves(t, batch)
				assert.Equal(t, unbroken, runToSave(t, "--game "+name+world, first, second), "%s, resumed", file)
				assert.Equal(t, unbroken, runToSave(t, "--pack "+copied+world, batch), "%s, from a copy", file)
			}
		})
	}
}

// batchesIn returns the text of each batch in a folder, by path.
func batchesIn(t *testing.T, files fs.FS, folder string) map[string]string {
	t.Helper()
	paths, err := fs.Glob(files, folder+"/*.jsonl")
	require.NoError(t, err)
	batches := map[string]string{}
	for _, path := range paths {
		text, err := fs.ReadFile(files, path)
		require.NoError(t, err)
		batches[path] = string(text)
	}
	return batches
}

// halves splits a batch before its middle request. Each request stays on its line.
func halves(t *testing.T, text string) (first, second string) {
	t.Helper()
	var starts []int
	for decoder := batch.NewDecoder(strings.NewReader(text)); ; {
		_, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		starts = append(starts, decoder.Line())
	}
	lines, before := strings.SplitAfter(text, "\n"), starts[len(starts)/2]-1
	return strings.Join(lines[:before], ""), strings.Repeat("\n", before) + strings.Join(lines[before:], "")
}

// runToSave returns the results of some batches and the last save. Each batch after the first has only the save to go on.
func runToSave(t *testing.T, flags string, batches ...string) string {
	t.Helper()
	var results string
	for _, batch := range batches {
		results, flags = results+testkit.Run(batch, "run --json --save save.json - "+flags).OK(t), ""
	}
	saved := testkit.ReadFile(t, "save.json")
	require.NoError(t, os.Remove("save.json"))
	return results + saved
}
