package games_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/games"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/pack"
)

// packsMeadow is a generated world. From x = 19 to 29 it is level and has no trees.
const packsMeadow = `
width = 48
height = 28
spawn = [24, 12]
settings = { terrain_spawn = [24, 12], pause_when_empty = false }
`

// packsFurnished returns a batch that leaves something of every pack in packsMeadow, much of it under way.
func packsFurnished() string {
	var batch strings.Builder
	place := func(item string, x, y int) {
		fmt.Fprintf(&batch, `
			{"type": "leave", "actor": "ada"}
			{"type": "join", "actor": "ada", "cursor": %s}
			{"type": "place", "actor": "ada", "at": [%d, %d]}`, item, x, y)
	}
	batch.WriteString(`
		{"type": "join", "actor": "ada", "reach": 20, "weapon": "iron_pickaxe",
		 "inventory": [{"item": "bread"}, {"item": "chest", "slots": [{"item": "lock"}, {"item": "raw_meat"}, {"item": "bucket"}]}]}
		{"type": "join", "actor": "bob", "at": [20, 12], "inventory": [{"item": "keg"}, {"item": "ladder", "count": 9}]}`)
	for i, item := range []string{"bed", "wheat_seeds", "oak_sapling", "grindstone", "door", "torch", "claim_post", "keg", "lamp", "lever"} {
		place(fmt.Sprintf(`{"item": %q}`, item), 25+i%5, 12-i/5)
	}
	place(`{"item": "hopper"}`, 22, 12)
	place(`{"item": "furnace", "slots": [{"item": "iron_ore", "count": 3}, {"item": "coal"}]}`, 22, 11)
	place(`{"item": "sand"}`, 19, 0)
	batch.WriteString(`
		{"type": "leave", "actor": "ada"}
		{"type": "join", "actor": "ada", "cursor": {"item": "lock"}}
		{"type": "use", "actor": "ada", "at": [29, 12]}
		{"type": "interact", "actor": "ada", "at": [29, 11]}
		{"type": "interact", "actor": "ada", "at": [27, 11]}
		{"type": "trust", "actor": "ada", "player": "bob"}
		{"type": "engrave", "actor": "ada", "at": [28, 12], "name": "Digger"}
		{"type": "spawn", "mob": "slime", "id": "slime", "at": [23, 12]}
		{"type": "hit", "actor": "ada", "target": "slime"}
		{"type": "buy", "actor": "ada", "at": [21, 12], "item": "torch"}
		{"type": "spawn", "mob": "boar", "id": "boar", "at": [23, 2]}
		{"type": "mine", "actor": "ada", "at": [24, 22]}
		{"type": "leave", "actor": "ada"}
		{"type": "join", "actor": "ada", "cursor": {"item": "wyrm_egg"}}
		{"type": "place", "actor": "ada", "at": [24, 22]}
		{"type": "leave", "actor": "ada"}
		{"type": "join", "actor": "ada", "cursor": {"item": "water_bucket"}}
		{"type": "use", "actor": "ada", "at": [21, 3]}
		{"type": "tick", "repeat": 5}
		{"type": "leave", "actor": "bob"}
	`)
	return batch.String()
}

// packsMeanwhile sets off no pack's rule, so it must have the same outcome whichever packs are there.
const packsMeanwhile = `
{"type": "store", "actor": "ada", "container": "inventory"}
{"type": "loot", "actor": "ada", "container": "weapon"}
{"type": "store", "actor": "ada", "container": "inventory", "index": 10}
{"type": "loot", "actor": "ada", "container": "inventory", "index": 1}
`

// packsBusyDay makes the packs that are left meet the things of one that is away.
var packsBusyDay = `
{"type": "join", "actor": "bob"}
{"type": "consume", "actor": "ada", "index": 0}
{"type": "interact", "actor": "ada", "at": [22, 11]}
{"type": "interact", "actor": "ada", "at": [29, 11]}
{"type": "mine", "actor": "ada", "at": [26, 13]}
{"type": "hit", "actor": "ada", "target": "boar"}
` + strings.Repeat(`{"type": "tick"}`+"\n", 100) + `{"type": "mine", "actor": "ada", "at": [22, 11]}
{"type": "die", "target": "ada"}
{"type": "inspect", "view": "ada"}
`

// packsWithDependents returns each pack of survival, with the packs that must go when it does, itself among them.
func packsWithDependents(t *testing.T) map[string][]string {
	t.Helper()
	game := games.All()["survival"]
	folders, err := fs.ReadDir(game, "packs")
	require.NoError(t, err)
	needs := map[string]string{}
	for _, folder := range folders {
		manifest, err := fs.ReadFile(game, "packs/"+folder.Name()+"/pack.toml")
		require.NoError(t, err)
		needs[folder.Name()] = regexp.MustCompile(`(?m)^depends = \[[^]]*]`).FindString(string(manifest))
	}
	all := map[string][]string{}
	for name := range needs {
		gone := []string{name}
		for i := 0; i < len(gone); i++ {
			for other, depends := range needs {
				if strings.Contains(depends, `"`+gone[i]+`"`) && !slices.Contains(gone, other) {
					gone = append(gone, other)
				}
			}
		}
		all[name] = gone
	}
	return all
}

func packsFlags(names []string) string { return " --pack " + strings.Join(names, " --pack ") }

func TestSurvivalEachPackChecksAloneAndHasTests(t *testing.T) {
	for name := range packsWithDependents(t) {
		testkit.Run("", "check --json survival/packs/"+name).Prints(t, `{"ok": true, "warnings": 0}`)
		tests, err := fs.Glob(games.Packs()[name], "tests/*.jsonl")
		require.NoError(t, err)
		assert.NotEmpty(t, tests, name) // which the game's own run includes, each with only its pack's dependencies
	}
}

// A save that has been played without a pack must end up the same, byte for byte, as one that never lacked it.
func TestSurvivalASaveLosesNothingWhileAPackIsAway(t *testing.T) {
	dependents := packsWithDependents(t)
	names := slices.Sorted(maps.Keys(dependents))
	testkit.Enter(t, testkit.Files{"meadow.toml": packsMeadow})
	testkit.Run(packsFurnished(), "run --strict - --world meadow.toml --save start.json"+packsFlags(names)).OK(t)
	all, start, err := pack.ReadSave(strings.NewReader(testkit.ReadFile(t, "start.json")))
	require.NoError(t, err)
	want := packsPieces(t, packsPlay(t, start, packsMeanwhile))

	if testing.Short() {
		names = []string{"machines"}
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			var others []pack.Option
			for other := range dependents {
				if !slices.Contains(dependents[name], other) {
					others = append(others, pack.Builtin(other))
				}
			}
			rest, err := pack.Load(others...)
			require.NoError(t, err)
			require.NotContains(t, rest.Names(), name)
			assert.Empty(t, rest.Warnings())

			without := packsMove(t, start, all, rest)
			if name != "looks" && name != "magnet" { // which keep nothing in a world
				assert.False(t, without.Unknown().IsEmpty(), "the save should hold something of this pack's")
			}
			back := packsMove(t, packsPlay(t, without, packsMeanwhile), rest, all)
			assert.Equal(t, want, packsPieces(t, back))

			// No script fails if time passes meanwhile, neither then nor once the pack is back.
			back = packsMove(t, packsPlay(t, without, packsBusyDay), rest, all)
			assert.True(t, back.Unknown().IsEmpty())
			packsPlay(t, back, packsBusyDay)
		})
	}
}

// packsMove saves a world, and opens it under other packs.
func packsMove(t *testing.T, world engine.WorldState, from, to *pack.Packs) engine.WorldState {
	t.Helper()
	var save bytes.Buffer
	require.NoError(t, from.WriteSave(&save, world))
	moved, err := to.ReadSave(&save)
	require.NoError(t, err)
	return moved
}

// packsPlay sends a request for each line. Any may be rejected, but no script may fail.
func packsPlay(t *testing.T, world engine.WorldState, batch string) engine.WorldState {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(batch)) {
		request, err := world.Rules().ParseRequest([]byte(line))
		require.NoError(t, err)
		world = world.Submit(engine.Origin{}, request, func(result engine.Result) {
			assert.NotContains(t, string(result.AppendJSON(nil)), `"script_`, line)
		})
	}
	return world
}

// packsPieces returns a world as it is saved, in short pieces so that a failure shows where two differ.
func packsPieces(t *testing.T, world engine.WorldState) []string {
	t.Helper()
	saved, err := world.MarshalJSON()
	require.NoError(t, err)
	return strings.SplitAfter(string(saved), "},")
}

func TestSurvivalPacksLeaveAloneWhatAnAbsentPackOwns(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"relics/items/relics.toml": `urn = { kind = "chest", capacity = 1 }`,
		"ruin.toml": `
			spawn = [3, 2]
			map = ["......", ".....U", "UU....", "%%%%%%"]
			legend = { U = "urn", "%" = "dirt" }`,
	})
	testkit.Run("", "run --pack base --pack relics --world ruin.toml --save w.json").OK(t)
	testkit.Write(t, testkit.Files{
		"quick/pack.toml":       `depends = ["hunger", "machines", "shops", "trees"]`,
		"quick/data/trees.toml": "grow_ticks = [1, 1]",
	})
	played := testkit.Run(`
		{"type": "join", "actor": "ada", "cursor": {"item": "oak_sapling"}, "inventory": [{"item": "hopper", "slots": [{"item": "dirt"}]}]}
		{"type": "place", "actor": "ada", "at": [5, 2]}
		{"type": "loot", "actor": "ada", "container": "inventory"}
		{"type": "place", "actor": "ada", "at": [2, 2]}
		{"type": "tick", "repeat": 10}
		{"type": "mine", "actor": "ada", "at": [1, 2]}
		{"type": "loot", "actor": "ada", "container": "inventory"}`, "run --json --strict --pack quick --save w.json -")
	assert.NotContains(t, played.OK(t), "script_error")
	testkit.Run(`{"type": "inspect", "at": [0, 2]} {"type": "inspect", "at": [5, 1]}`, "run --json --world w.json -").
		Prints(t, `{"output": {"block": "urn"}}`, `{"output": {"block": "urn"}}`)

	eaten := testkit.Run("e", "play --save w.json --player ada")
	assert.NotContains(t, eaten.OK(t)+eaten.Stderr, ".lua")
}
