package fuzz_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

var long = flag.Bool("long", false, "search each planted bug with 200,000 requests, even if check finds it")

type plantedBug struct{ Name, Pack, File, Old, New, Invariant string }

// plant copies the survival packs, and puts a bug in one. It takes that pack's tests away, since they would show the way.
func plant(t *testing.T, bug plantedBug) (pack string) {
	packs := t.TempDir()
	require.NoError(t, os.CopyFS(packs, os.DirFS("../../../games/survival/packs")))
	pack = filepath.Join(packs, bug.Pack)
	file := filepath.Join(pack, bug.File)
	text := testkit.ReadFile(t, file)
	require.Equal(t, 1, strings.Count(text, bug.Old), "%s no longer fits %s", bug.Name, bug.File)
	testkit.Write(t, testkit.Files{file: strings.Replace(text, bug.Old, bug.New, 1), filepath.Join(pack, "scripts/zz.lua"): bug.Invariant})
	tests, err := filepath.Glob(filepath.Join(pack, "tests/*"))
	require.NoError(t, err)
	for _, test := range tests {
		if filepath.Ext(test) != ".toml" {
			require.NoError(t, os.Remove(test))
		}
	}
	return pack
}

// shortestFind returns the lines of the shortest test that fuzz writes, or 0. The tests must fail.
func shortestFind(t *testing.T, pack string, requests int) (lines, after int) {
	var report struct {
		Packs []struct {
			Finds []struct {
				After    int
				Requests []any
			}
		}
	}
	got := testkit.Run("", fmt.Sprintf("fuzz %s --json --requests %d", pack, requests))
	require.NoError(t, json.Unmarshal([]byte(got.Stdout), &report, json.MatchCaseInsensitiveNames(true)), got.Stderr)
	finds := report.Packs[0].Finds
	for _, find := range finds {
		if lines == 0 || len(find.Requests) < lines {
			lines, after = len(find.Requests), find.After
		}
	}
	if len(finds) > 0 {
		assert.Contains(t, testkit.Run("", "test "+pack).Stdout, fmt.Sprintf("0 passed, %d failed", len(finds)))
	}
	return lines, after
}

func TestCheckAndFuzzFindPlantedBugs(t *testing.T) {
	var planted struct{ Bug []plantedBug }
	_, err := toml.DecodeFile("testdata/planted.toml", &planted)
	require.NoError(t, err)
	requests, wanted := 8000, 20
	if *long {
		requests, wanted = 200_000, 27
	}
	found := 0
	for _, bug := range planted.Bug {
		pack := plant(t, bug)
		warned := strings.Contains(testkit.Run("", "check --economy "+pack).OK(t), filepath.Join(pack, bug.File)+":")
		lines, after := 0, 0
		if *long || !warned {
			lines, after = shortestFind(t, pack, requests)
		}
		if warned || (lines > 0 && lines <= 12) {
			found++
		}
		t.Logf("check: %-5v  fuzz: %2d lines after %6d requests  %s", warned, lines, after, bug.Name)
	}
	t.Logf("found %d of %d", found, len(planted.Bug))
	assert.GreaterOrEqual(t, found, wanted)
}
