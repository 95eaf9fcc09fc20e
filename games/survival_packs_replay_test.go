package games_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// packsPlayAtRandom returns the requests, one a line, and the world after them. No script may fail on the way.
func packsPlayAtRandom(t *testing.T, world engine.WorldState, seed uint64, requests int) ([]string, engine.WorldState) {
	t.Helper()
	var lines []string
	generator := randomplay.NewModding(seed).WithActions()
	for i := range requests {
		var request engine.Request = engine.Tick{}
		if i%4 != 0 {
			request = generator.Request(world)
		}
		line := string(engine.AppendJSON(nil, engine.RequestTable(request))) + "\n"
		lines = append(lines, line)
		world = packsPlay(t, world, line)
	}
	return lines, world
}

func TestSurvivalRandomPlayFailsNoScriptAndIsTheSameAcrossSaves(t *testing.T) {
	testkit.Enter(t, testkit.Files{"meadow.toml": packsMeadow})
	testkit.Run(packsFurnished(), "run --strict - --game survival --world meadow.toml --save start.json").OK(t)
	lines, world := packsPlayAtRandom(t, packsOpen(t, launch.Options{World: "start.json"}), 1, 1500)
	lines = append(lines, `{"type": "inspect"}`)

	lineNumber := regexp.MustCompile(`(?m)^\{"line":\d+,`) // it is no part of the state, and differs once a batch is split
	runIn := func(parts int) (results, saved string) {
		save := fmt.Sprint(parts, ".json")
		testkit.Write(t, testkit.Files{save: testkit.ReadFile(t, "start.json")})
		for part := range slices.Chunk(lines, len(lines)/parts+1) {
			results += testkit.Run(strings.Join(part, ""), "run --json - --save "+save).OK(t)
		}
		return lineNumber.ReplaceAllString(results, "{"), testkit.ReadFile(t, save)
	}
	whole, wholeSave := runIn(1)
	require.Contains(t, whole, world.Hash())
	split, splitSave := runIn(4)
	assert.Equal(t, whole, split)
	assert.Equal(t, wholeSave, splitSave)
}
