// Package examples_test checks the example packs, and through them that packs replay exactly and
// can be taken out of a save and put back.
package examples_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/cli"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

var examples = []string{"cooldown", "damage_classes", "experience", "hunters", "shop", "terrain"}

// asProgram is the environment variable that makes the test binary act as sandboxctl.
const asProgram = "SANDBOXCTL_EXAMPLES_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

// amount returns full, or under -short, which is for the race detector, short.
func amount[T any](full, short T) T {
	if testing.Short() {
		return short
	}
	return full
}

// arena is a generated world that is small enough for everything in it to meet.
const arena = `
width = 32
height = 28
spawn = [16, 8]
[settings]
terrain_spawn = [16, 8]
pause_when_empty = false
`

// enter moves to a new folder with the examples, arena.toml and some more files.
func enter(t *testing.T, files testkit.Files) {
	t.Helper()
	here, err := os.Getwd()
	require.NoError(t, err)
	testkit.Enter(t, testkit.Files{"arena.toml": arena})
	require.NoError(t, os.CopyFS(".", os.DirFS(here)))
	testkit.Write(t, files)
}

func packFlags(packs []string) string { return " --pack " + strings.Join(packs, " --pack ") }

// open requires that there is not even a warning.
func open(t *testing.T, options launch.Options) engine.WorldState {
	t.Helper()
	s, problems, err := launch.Open(options)
	require.NoError(t, err)
	require.Empty(t, problems)
	return s.World
}

// meetExpectations runs a batch as the only test of a pack, in that pack's world.
func meetExpectations(t *testing.T, pack, batch string) {
	t.Helper()
	testkit.Write(t, testkit.Files{pack + "/tests/only.jsonl": batch})
	assert.Contains(t, testkit.Run("", "test "+pack).OK(t), "1 passed")
}

func TestEachPackPassesCheckAndItsOwnTests(t *testing.T) {
	manifests, err := filepath.Glob("*/pack.toml")
	require.NoError(t, err)
	require.Len(t, manifests, len(examples), "every pack here belongs in the list of examples")
	for _, name := range amount(examples, []string{"hunters", "shop"}) {
		t.Run(name, func(t *testing.T) {
			checked := testkit.Run("", "check "+name)
			assert.NotContains(t, checked.OK(t)+checked.Stderr, "warning")
			assert.Regexp(t, `[1-9]\d* passed, 0 failed`, testkit.Run("", "test "+name).OK(t))
		})
	}
}

func TestAllPacksLoadTogetherInAnyOrder(t *testing.T) {
	enter(t, nil)
	checked := testkit.Run("", "check "+amount("", "--world arena.toml ")+strings.Join(examples, " "))
	assert.NotContains(t, checked.OK(t)+checked.Stderr, "warning")

	reversed := slices.Clone(examples)
	slices.Reverse(reversed)
	saved := func(name string, packs []string) string {
		testkit.Run(furnish, "run - --world arena.toml --save "+name+packFlags(packs)).OK(t)
		return testkit.ReadFile(t, name)
	}
	assert.Equal(t, saved("forward.json", examples), saved("reversed.json", reversed))
}

func TestAnotherPackBuildsOnTheExamples(t *testing.T) {
	enter(t, testkit.Files{
		"addon/pack.toml":        `depends = ["base", "experience", "hunters", "shop"]`,
		"addon/data/shop.toml":   "buy.apple.price = 1",
		"addon/tests/world.toml": "width = 8\nheight = 1\nspawn = [0, 0]",
		"addon/scripts/addon.lua": `
			local xp, hunt = require("experience:xp"), require("hunters:hunt")
			sandbox.on("craft", function(ctx, req) xp.grant(ctx, req.actor, 1) end)
			sandbox.mob("slime", { override = true, on_tick = hunt.on_tick, on_die = hunt.on_die })`,
	})
	meetExpectations(t, "addon", `
		{"type": "join", "actor": "ada", "inventory": [{"item": "wood"}]}
		{"type": "craft", "actor": "ada", "recipe": "stick"}
		{"type": "inspect", "view": "ada", "expect": {"output": {"experience": {"xp": 1}, "shop": {"buy": {"apple": {"price": 1, "stock": 16}}}}}}
		{"type": "spawn", "mob": "slime", "id": "slime", "at": [1, 0]}
		{"type": "tick"}
		{"type": "inspect", "target": "ada", "expect": {"output": {"hp": 18}}}`)
}

func TestExperienceMigratesOnce(t *testing.T) {
	enter(t, testkit.Files{
		"old/experience/pack.toml":       "version = \"1.0.0\"\ndepends = [\"base\"]",
		"old/experience/scripts/old.lua": `sandbox.on("join", function(ctx, req) ctx.data[req.actor] = 7 end)`,
	})
	testkit.Run(`{"type": "join", "actor": "ada"}`, "run --pack old/experience --save w.json -").OK(t)
	for range 2 {
		testkit.Run(`{"type": "inspect", "data": "experience"}`, "run --json --pack experience --save w.json -").
			Prints(t, `{"output": {"xp": {"ada": 7}, "ada": null}}`)
	}
}

func TestTerrainDiffersBySeedAndKeepsItsPromises(t *testing.T) {
	enter(t, testkit.Files{"narrow.toml": "width = 48\nheight = 64\nspawn = [24, 16]\nsettings.terrain_spawn = [24, 16]"})
	maps := map[string]bool{}
	for seed := range amount[uint64](3, 1) {
		world := open(t, launch.Options{Packs: []string{"terrain"}, World: "narrow.toml", Seed: engine.Some(seed)})
		var drawn strings.Builder
		count, sumOfY := map[string]int{}, map[string]int{}
		for cell, block := range world.Blocks() {
			fmt.Fprint(&drawn, cell, block.ID())
			count[block.ID()]++
			sumOfY[block.ID()] += cell.Y
		}
		require.NotContains(t, maps, drawn.String(), "seed %d repeats another's map", seed)
		maps[drawn.String()] = true

		above := 0
		for _, block := range []string{"leaves", "grass", "coal_ore", "copper_ore", "iron_ore", "geode"} {
			require.Positive(t, count[block], "seed %d: %s", seed, block)
			meanY := sumOfY[block] / count[block]
			assert.Greater(t, meanY, above, "seed %d: %s", seed, block)
			above = meanY
		}
		assert.Positive(t, count["glowcap"], "seed %d: these grow in caves", seed)
		_, buried := world.BlockAt(world.Spawn())
		assert.False(t, buried, "seed %d", seed)
		assert.Empty(t, world.MobsNear(world.Spawn(), 4), "seed %d", seed)
	}
}
