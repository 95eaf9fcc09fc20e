package games_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// packsYard is level ground, on which players join at [3, 1].
const packsYard = `
spawn = [3, 1]
legend = { "#" = "stone" }
map = """
........................
........................
########################
"""
`

// packsMeet runs a batch as the only test of a pack that depends on some of survival's. Its world is packsYard,
// unless the pack's files have another.
func packsMeet(t *testing.T, depends, batch string, files testkit.Files) {
	t.Helper()
	trial := testkit.Files{
		"pack.toml":        fmt.Sprintf(`depends = ["base", "%s"]`, strings.Join(strings.Fields(depends), `", "`)),
		"tests/world.toml": packsYard,
		"tests/only.jsonl": batch,
	}
	maps.Copy(trial, files)
	testkit.Enter(t, trial)
	assert.Contains(t, testkit.Run("", "test .").OK(t), "1 passed")
}

func TestSurvivalClaimsStopABlast(t *testing.T) {
	packsMeet(t, "claims explosives wires", `
		{"type": "join", "actor": "ada", "reach": 20, "cursor": {"item": "claim_post"}, "inventory": [{"item": "keg", "count": 2}, {"item": "plate"}]}
		{"type": "join", "actor": "eve", "reach": 20, "at": [20, 1], "cursor": {"item": "keg", "count": 2}, "inventory": [{"item": "lever"}]}
		{"type": "place", "actor": "ada", "at": [0, 1]}

		# The claim ends at x = 8. Eve's own keg breaks only what lies beyond.
		{"type": "place", "actor": "eve", "at": [9, 1]}
		{"type": "interact", "actor": "eve", "at": [9, 1]}
		{"type": "tick", "repeat": 60}
		{"type": "inspect", "at": [9, 2], "expect": {"output": {"block": null}}}
		{"type": "inspect", "at": [8, 2], "expect": {"output": {"block": "stone"}}}

		# She gains nothing by lighting ada's keg,
		{"type": "loot", "actor": "ada", "container": "inventory", "index": 0}
		{"type": "place", "actor": "ada", "at": [9, 1]}
		{"type": "interact", "actor": "eve", "at": [9, 1]}
		{"type": "tick", "repeat": 60}
		{"type": "inspect", "at": [8, 2], "expect": {"output": {"block": "stone"}}}

		# nor by having ada's plate light hers.
		{"type": "store", "actor": "ada", "container": "inventory", "index": 0}
		{"type": "loot", "actor": "ada", "container": "inventory", "index": 1}
		{"type": "place", "actor": "ada", "at": [10, 1]}
		{"type": "place", "actor": "eve", "at": [9, 1]}
		{"type": "spawn", "mob": "slime", "id": "bait", "at": [10, 1]}
		{"type": "tick", "repeat": 60}
		{"type": "inspect", "at": [9, 1], "expect": {"output": {"block": null}}}
		{"type": "inspect", "at": [8, 2], "expect": {"output": {"block": "stone"}}}

		# On her land only ada can light a keg, and she may blast it.
		{"type": "loot", "actor": "ada", "container": "inventory", "index": 0}
		{"type": "place", "actor": "ada", "at": [8, 1]}
		{"type": "interact", "actor": "eve", "at": [8, 1], "expect": {"ok": false, "code": "refused"}}
		{"type": "interact", "actor": "ada", "at": [8, 1]}
		{"type": "tick", "repeat": 60}
		{"type": "inspect", "at": [8, 2], "expect": {"output": {"block": null}}}`, nil)
}

func TestSurvivalClaimsHoldAgainstOtherPacksTools(t *testing.T) {
	packsMeet(t, "claims doors machines water", `
		{"type": "join", "actor": "ada", "reach": 20, "inventory": [{"item": "claim_post"}, {"item": "door"}, {"item": "chest"}]}
		{"type": "join", "actor": "eve", "reach": 20, "at": [12, 1],
		 "inventory": [{"item": "lock"}, {"item": "water_bucket"}, {"item": "hopper", "slots": [{"item": "dirt"}]}]}
		{"type": "loot", "actor": "ada", "container": "inventory", "index": 0}
		{"type": "place", "actor": "ada", "at": [0, 1]}
		{"type": "loot", "actor": "ada", "container": "inventory", "index": 1}
		{"type": "place", "actor": "ada", "at": [5, 1]}
		{"type": "loot", "actor": "ada", "container": "inventory", "index": 2}
		{"type": "place", "actor": "ada", "at": [8, 1], "id": "box"}

		{"type": "loot", "actor": "eve", "container": "inventory", "index": 0}
		{"type": "use", "actor": "eve", "at": [5, 1], "expect": {"ok": false, "code": "refused"}}
		{"type": "interact", "actor": "eve", "at": [5, 1]}
		{"type": "use", "actor": "eve", "at": [5, 1], "expect": {"ok": false, "code": "refused"}}
		{"type": "store", "actor": "eve", "container": "inventory", "index": 1}
		{"type": "use", "actor": "eve", "at": [6, 1], "expect": {"ok": false, "code": "refused"}}
		{"type": "store", "actor": "eve", "container": "inventory", "index": 2}
		{"type": "place", "actor": "eve", "at": [9, 1]}
		{"type": "tick", "repeat": 50}
		{"type": "loot", "actor": "ada", "container": "box", "expect": {"ok": false, "code": "empty_slot"}}
		{"type": "trust", "actor": "ada", "player": "eve"}
		{"type": "tick", "repeat": 50}
		{"type": "loot", "actor": "ada", "container": "box"}`, nil)
}

func TestSurvivalALeverOpensADoorAndLightsAKeg(t *testing.T) {
	packsMeet(t, "doors explosives wires", `
		{"type": "join", "actor": "ada", "cursor": {"item": "lock"}}
		{"type": "use", "actor": "ada", "at": [3, 1]}
		{"type": "interact", "actor": "ada", "at": [0, 0]}
		{"type": "inspect", "at": [1, 1], "expect": {"output": {"block": "door_open"}}}
		{"type": "inspect", "at": [4, 0], "expect": {"output": {"block": "keg_lit"}}}

		# The locked door minds neither the signal nor the blast.
		{"type": "tick", "repeat": 60}
		{"type": "inspect", "at": [1, 1], "expect": {"output": {"block": null}}}
		{"type": "inspect", "at": [3, 1], "expect": {"output": {"block": "door"}}}`,
		testkit.Files{"tests/world.toml": `
			map = ["/---&", ".+.+."]
			legend = { "/" = "lever", "-" = "wire", "+" = "door", "&" = "keg" }`})
}

func TestSurvivalAChainOfHoppersCooksAnotherPacksMeat(t *testing.T) {
	packsMeet(t, "creatures hunger machines trees", `
		{"type": "join", "actor": "ada", "cursor": {"item": "hopper", "count": 2}, "inventory": [{"item": "furnace"}, {"item": "raw_meat"}, {"item": "pine_log"}]}
		{"type": "place", "actor": "ada", "at": [4, 1]}
		{"type": "place", "actor": "ada", "at": [5, 1]}
		{"type": "loot", "actor": "ada", "container": "inventory"}
		{"type": "place", "actor": "ada", "at": [6, 1], "id": "oven"}
		{"type": "drop", "actor": "ada", "index": 1, "at": [4, 0]}
		{"type": "drop", "actor": "ada", "index": 2, "at": [4, 0]}
		{"type": "tick", "repeat": 160}
		{"type": "inspect", "target": "oven", "expect": {"output": {"slots": [null, null, {"item": "cooked_meat"}]}}}`, nil)
}

func TestSurvivalAnyPacksFoodFeedsHunger(t *testing.T) {
	packsMeet(t, "farming hunger", `
		{"type": "join", "actor": "ada", "inventory": [{"item": "bread"}, {"item": "fig"}, {"item": "antidote"}]}
		{"type": "fast", "actor": "ada"}
		{"type": "consume", "actor": "ada", "index": 0}
		{"type": "inspect", "target": "ada", "expect": {"output": {"gauges": {"food": 8}}}}
		{"type": "consume", "actor": "ada", "index": 1}
		{"type": "consume", "actor": "ada", "index": 2}
		{"type": "inspect", "target": "ada", "expect": {"output": {"gauges": {"food": 12}}}}`,
		testkit.Files{"scripts/fig.lua": `
			sandbox.item("fig", { kind = "consumable", tags = { "food" } })
			sandbox.request("fast", function(ctx, req) ctx.adjust(req.actor, "food", -20) end)`})
}

func TestSurvivalQuestsPayCoinsAndUnlockWaresAtTweakedNumbers(t *testing.T) {
	packsMeet(t, "quests shops", `
		{"type": "join", "actor": "ada", "cursor": {"item": "workbench"}}
		{"type": "buy", "actor": "ada", "at": [0, 1], "item": "healing_potion", "expect": {"ok": false, "code": "no_offer"}}
		{"type": "place", "actor": "ada", "at": [4, 1]}
		{"type": "inspect", "view": "ada", "expect": {"output": {"coins": {"coins": 25}}}}
		{"type": "buy", "actor": "ada", "at": [0, 1], "item": "healing_potion"}

		# The price is 12, and the quest of trading pays 3.
		{"type": "inspect", "view": "ada", "expect": {"output": {"coins": {"coins": 16}}}}`,
		testkit.Files{"data/shops.toml": "sells.healing_potion.quests = 1", "data/quests.toml": "quests.bench.coins = 20"})
}

// packsNight brings on the night at once, with many monsters, and adds a request that tells of both.
var packsNight = testkit.Files{
	"data/daylight.toml":  "day_ticks = 1\ntwilight_ticks = 1",
	"data/creatures.toml": "spawn_ticks = 5\ncrowd = 1",
	"scripts/census.lua": `
		sandbox.request("census", function(ctx)
		  local monsters = false
		  for _, id in ipairs(ctx.mobs()) do
		    monsters = monsters or sandbox.data("creatures").kinds[ctx.entity(id).name].lives == "night"
		  end
		  return { dark = ctx.call("daylight:is_dark", { 3, 1 }), monsters = monsters }
		end)`,
}

func TestSurvivalMonstersComeInTheDarkButNotNearTorchesOrBeds(t *testing.T) {
	for haven, x := range map[string]int{"torch": 11, "bed": 2} {
		t.Run(haven, func(t *testing.T) {
			packsMeet(t, "beds creatures daylight", fmt.Sprintf(`
				{"type": "join", "actor": "ada", "reach": 20, "cursor": {"item": %q}}
				{"type": "place", "actor": "ada", "at": [%[2]d, 1]}
				{"type": "tick", "repeat": 100}
				{"type": "census", "expect": {"output": {"dark": true, "monsters": false}}}
				{"type": "mine", "actor": "ada", "at": [%[2]d, 1]}
				{"type": "tick", "repeat": 100}
				{"type": "census", "expect": {"output": {"dark": true, "monsters": true}}}`, haven, x), packsNight)
		})
	}
}

func TestSurvivalMonstersDoNotWaitBesideAPlayerWhoHasDied(t *testing.T) {
	packsMeet(t, "beds creatures daylight", `
		{"type": "join", "actor": "ada", "max_hp": 1000, "cursor": {"item": "bed"}}
		{"type": "tick", "repeat": 100}
		{"type": "place", "actor": "ada", "at": [4, 1]}
		{"type": "tick", "repeat": 800}
		{"type": "census", "expect": {"output": {"monsters": true}}}
		{"type": "die", "target": "ada"}
		{"type": "tick", "repeat": 600}
		{"type": "inspect", "target": "ada", "expect": {"output": {"hp": 1000}}}`, packsNight)
}

func TestSurvivalTheNightPassesWhenEverybodyIsInBed(t *testing.T) {
	packsMeet(t, "beds creatures daylight", `
		{"type": "join", "actor": "ada", "speed": 20, "cursor": {"item": "bed"}}
		{"type": "join", "actor": "bob"}
		{"type": "place", "actor": "ada", "at": [4, 1]}
		{"type": "tick", "repeat": 3}
		{"type": "interact", "actor": "ada", "at": [4, 1], "expect": {"events": [{"text": "1 of 2 are in bed. The night passes when all are."}]}}

		# Whoever walks off is awake.
		{"type": "move", "actor": "ada", "at": [20, 1]}
		{"type": "interact", "actor": "bob", "at": [4, 1]}
		{"type": "census", "expect": {"output": {"dark": true}}}
		{"type": "move", "actor": "ada", "at": [4, 1]}
		{"type": "interact", "actor": "ada", "at": [4, 1]}
		{"type": "census", "expect": {"output": {"dark": false}}}`, packsNight)
}

func TestSurvivalSandSinksThroughWaterAndSandstoneIsStone(t *testing.T) {
	packsMeet(t, "gravity quests water", `
		{"type": "join", "actor": "ada", "at": [0, 0], "weapon": "wood_pickaxe", "cursor": {"item": "sand"}}
		{"type": "place", "actor": "ada", "at": [1, 0]}
		{"type": "tick", "repeat": 10}
		{"type": "inspect", "at": [1, 1], "expect": {"output": {"block": "water"}}}
		{"type": "inspect", "at": [1, 2], "expect": {"output": {"block": "sand"}}}
		{"type": "inspect", "at": [1, 0], "expect": {"output": {"block": "water"}}}
		{"type": "mine", "actor": "ada", "at": [2, 1]}
		{"type": "inspect", "view": "ada", "expect": {"output": {"quests": {"progress": {"stone": 1}}}}}`,
		testkit.Files{"tests/world.toml": `
			map = ["...", "#~#", "#~#"]
			legend = { "#" = "sandstone", "~" = "water" }`})
}

func TestSurvivalSandFallsAndValleysStayOnALowMap(t *testing.T) {
	packsMeet(t, "gravity trees water", `
		{"type": "join", "actor": "ada", "cursor": {"item": "sand"}}
		{"type": "place", "actor": "ada", "at": [3, 11]}
		{"type": "tick", "repeat": 10}
		{"type": "inspect", "at": [3, 13], "expect": {"output": {"block": "sand"}}}`,
		testkit.Files{"tests/world.toml": "width = 300\nheight = 20\nspawn = [1, 13]\nsettings.terrain_spawn = [1, 13]"})
}

func TestSurvivalExperienceMigratesASaveOfTheReleasedExample(t *testing.T) {
	released, err := filepath.Abs("../internal/dev/release/testdata/0.1.0/packs/experience")
	require.NoError(t, err)
	testkit.Enter(t, testkit.Files{"yard.toml": packsYard})
	require.NoError(t, os.CopyFS("old/experience", os.DirFS(released)))
	testkit.Run(`
		{"type": "join", "actor": "ada", "weapon": "stone_pickaxe", "cursor": {"item": "copper_ore"}}
		{"type": "place", "actor": "ada", "at": [4, 1]}
		{"type": "grant_xp", "target": "ada", "amount": 12}
		{"type": "leave", "actor": "ada"}`, "run --strict --pack old/experience --world yard.toml --save w.json -").OK(t)
	testkit.Run(`
		{"type": "join", "actor": "ada"}
		{"type": "mine", "actor": "ada", "at": [4, 1]}
		{"type": "inspect", "view": "ada"}`, "run --json --pack experience --save w.json -").
		Prints(t, `{"ok": true}`, `{"ok": true}`, `{"output": {"experience": {"xp": 12, "level": 1}}}`)
}

func TestSurvivalTerrainDiffersBySeedAndLaysOresByDepth(t *testing.T) {
	testkit.Enter(t, testkit.Files{"shaft.toml": "width = 32\nheight = 200\nspawn = [16, 8]\nsettings.terrain_spawn = [16, 8]"})
	var drawings []string
	for seed := range uint64(2) {
		world := packsOpen(t, launch.Options{Packs: []string{"terrain"}, World: "shaft.toml", Seed: engine.Some(seed)})
		var drawn strings.Builder
		count, sumOfY := map[string]int{}, map[string]int{}
		for cell, block := range world.Blocks() {
			fmt.Fprint(&drawn, cell, block.ID())
			count[block.ID()]++
			sumOfY[block.ID()] += cell.Y
		}
		require.False(t, slices.Contains(drawings, drawn.String()), "seed %d repeats another's map", seed)
		drawings = append(drawings, drawn.String())

		above := 0
		for _, block := range []string{"grass", "copper_ore", "iron_ore", "geode", "bedrock"} {
			require.Positive(t, count[block], "seed %d: %s", seed, block)
			meanY := sumOfY[block] / count[block]
			assert.Greater(t, meanY, above, "seed %d: %s", seed, block)
			above = meanY
		}
		assert.Positive(t, count["glowcap"], "seed %d: these grow in caves", seed)
	}
}

// packsOpen requires that there is not even a warning.
func packsOpen(t *testing.T, options launch.Options) engine.WorldState {
	t.Helper()
	opened, problems, err := launch.Open(options)
	require.NoError(t, err)
	require.Empty(t, problems)
	return opened.World
}
