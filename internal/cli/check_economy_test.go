package cli_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/games"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

func TestEconomyNamesWhatIsOutOfReach(t *testing.T) {
	files := testkit.Files{
		"p/pack.toml": "",
		"p/world.toml": `
			map = "woxb...."
			spawn = [7, 0]
			legend = { w = "log", o = "ore", x = "obsidian", b = "bench" }
			mobs = [{ mob = "rat", id = "r", at = [5, 0] }]
			chests = [{ id = "c", item = "box", at = [4, 0], slots = [{ item = "key" }] }]`,
		"p/items/all.toml": `
			log = { kind = "placeable", tags = ["wood"] }
			ore = { kind = "placeable", hardness = 1, drops = [{ item = "iron" }, { item = "luck", chance = 0 }] }
			obsidian = { kind = "placeable", hardness = 2 } # want: has a hardness of 2, and the best mining power to be had is 1
			bench = { kind = "placeable", hardness = 9, drops = [], tags = ["table"] }
			box = { kind = "chest", capacity = 1 }
			pick = { kind = "weapon", damage = 1, mining_power = 1 }
			drill = { kind = "weapon", damage = 1, mining_power = 2 } # want: the recipe "drill" can never be made
			forge = { kind = "placeable" } # want: no player can obtain the item "forge": it is not in the starting world
			iron = { kind = "material" }
			key = { kind = "material" }
			tail = { kind = "material" }
			luck = { kind = "material" }  # want: "luck"
			scale = { kind = "material" } # want: the mob "drake", which drops it, is nowhere
			blade = { kind = "material" } # want: "blade"
			wand = { kind = "material" }  # check: ignore`,
		"p/mobs/all.toml": `
			rat = { max_hp = 1, attack = 0, defense = 0, speed = 0, reach = 0, drops = [{ item = "tail", chance = 0.1 }] }
			drake = { max_hp = 1, attack = 0, defense = 0, speed = 0, reach = 0, drops = [{ item = "scale" }] }`,
		"p/recipes/all.toml": `
			pick = { inputs = { "#wood" = 2 }, output = "pick", station = "#table" }
			drill = { inputs = { obsidian = 1, iron = 1 }, output = "drill" } # want: no player can obtain "obsidian"
			blade = { inputs = { iron = 1 }, output = "blade", station = "forge" } # want: its station "forge"`,
	}
	assertWarnings(t, "--economy p", files)
	assert.Empty(t, warningsOf(t, "p"))
}

func TestEconomyTrustsWhatScriptsMayGive(t *testing.T) {
	assertWarnings(t, "--economy p", withScript(`
		local TOLL, PRIZE = "toll", "prize"
		sandbox.item("defined", { kind = "material" }) -- want: "defined"
		sandbox.recipe("r", { inputs = { wood = 1 }, output = "wood", station = "altar" }) -- want: its station "altar"
		sandbox.mob("imp", { max_hp = 1, attack = 0, defense = 0, speed = 0, reach = 0, drops = { { item = "horn" } } })
		sandbox.request("a", function(ctx, req)
			if ctx.take(req.actor, TOLL) and ctx.count(req.actor, "counted") > 0 and req.item == "compared" then
				ctx.give(req.actor, PRIZE)
				ctx.give(req.actor, req.kind .. "_egg")
				ctx.give(req.actor, sandbox.rules.tags.loot[1])
				ctx.give(req.actor, "former")
				ctx.spawn("imp", { 1, 1 })
			end
		end)`,
		"p/data/shop.toml", "sold = 3",
		"p/items/all.toml", `
			toll = { kind = "material" }     # want: "toll"
			counted = { kind = "material" }  # want: "counted"
			compared = { kind = "material" } # want: "compared"
			altar = { kind = "placeable" }   # want: "altar"
			prize = { kind = "material", extra = { melts_to = "slag" } }
			slag = { kind = "material" }
			sold = { kind = "material" }
			horn = { kind = "material" }
			hen_egg = { kind = "material" }
			renamed = { kind = "material", aliases = ["former"] }
			ring = { kind = "material", tags = ["loot"] }`))
}

func TestEconomyNamesLoops(t *testing.T) {
	assertWarnings(t, "--economy p", withScript("",
		"p/items/all.toml", `
			block = { kind = "material" }
			plank = { kind = "material", tags = ["timber"] }
			fair = { kind = "placeable", drops = [{ item = "bone", count = 10, chance = 0.1 }] }
			# The loop is laid at the override, which comes last.
			glowcap = { override = true, drops = [{ item = "glowcap" }, { item = "gel", chance = 0.25 }] } # want: place and mine "glowcap" once, and gain 0.25 "gel"`,
		"p/recipes/all.toml", `
			pack = { inputs = { iron_bar = 9 }, output = "block" }
			unpack = { inputs = { block = 1 }, output = "iron_bar", count = 9 }
			fair = { inputs = { bone = 1 }, output = "fair" }
			saw = { inputs = { wood = 1 }, output = "plank", count = 4 }
			glue = { inputs = { "#timber" = 2, stick = 1 }, output = "wood" } # want: craft "stick" once, craft "saw" once, craft "glue" 2 times, and gain 2 "stick"`))
}

func TestShippedPacksHaveNoWarnings(t *testing.T) {
	folder, err := filepath.Abs("../../games/survival/packs")
	require.NoError(t, err)
	small, err := filepath.Glob(filepath.Join(folder, "*"))
	require.NoError(t, err)
	require.NotEmpty(t, small)
	testkit.Enter(t, nil)
	testkit.Run("", "new fresh").OK(t)
	all := append([]string{"base", "fresh"}, small...)
	for _, game := range games.Names() {
		all = append(all, "--game "+game)
	}
	for _, arguments := range all {
		assert.Empty(t, warningsOf(t, "--economy "+arguments), arguments)
	}
}
