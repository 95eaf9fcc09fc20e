package worlds_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// firstTools takes the traveller's things, builds a workbench, mines stone, and makes a stone sword and wood armor.
const firstTools = `h g o
c enter ww dd p
c enter enter
:wood pickaxe
c ss dd m s m w d m
c
:stone sword
:wood armor
c
`

// play pipes lines to the block game. It returns all that was printed, and the last screen.
func play(t *testing.T, lines, flags string) (all, last string) {
	t.Helper()
	all = testkit.Run(lines+"\n", "play --pack base "+flags).OK(t)
	return all, all[strings.LastIndex(all, "┌"):]
}

// rejoin returns the lines that bring the player back with some fields of join.
func rejoin(fields string) string {
	return `:{"type": "leave"}` + "\n" + `:{"type": "join", ` + fields + "}\n"
}

func TestMineCraftAndFightByKeys(t *testing.T) {
	all, last := play(t, firstTools+"l j l j ffff g", "")
	for _, said := range []string{
		"You take 16 Wood.", "You place Workbench.", "You craft Wood Pickaxe.", "You mine Stone.", "You craft Stone Sword.",
		"You take 3 damage.", "The Zombie takes 5 damage.", "The Zombie dies.", "You pick up 2 Bone.",
	} {
		assert.Contains(t, all, said)
	}
	assert.Contains(t, last, "Attack 6  Defense 2")
	assert.Contains(t, last, "Next, Stone Pickaxe:")
}

func TestASavedGameGoesOnAsAnUnbrokenOne(t *testing.T) {
	testkit.Enter(t, testkit.Files{})
	play(t, firstTools+"l j l j\nffff g", "--save whole.json")
	play(t, firstTools+"l j l j", "--save split.json")
	_, last := play(t, "ffff g", "--save split.json")
	assert.Contains(t, last, "mine 2 Stone", "the hint knows of the workbench")
	assert.Equal(t, testkit.ReadFile(t, "whole.json"), testkit.ReadFile(t, "split.json"))
}

func TestWhatTheGameSays(t *testing.T) {
	full := rejoin(`"capacity": 1, "inventory": [{"item": "gel"}], "weapon": "wood_pickaxe"`)
	for lines, want := range map[string]string{
		"m":                                  "There is nothing to mine there.",
		"dd m":                               "Stone is too hard: it takes a Wood Pickaxe.",
		"p":                                  "Hold a block first",
		"f":                                  "No mob is within reach.",
		"g":                                  "Nothing lies within reach.",
		"e":                                  "You have nothing that heals.",
		"h g e":                              "You are not hurt.",
		"kkkkkkkkk":                          "The world ends here.",
		"kkkkk o":                            "No chest is within reach.",
		"c\n:stone sword":                    "Stone Sword needs 1 Stick, 2 Stone, Workbench nearby.",
		"c\n:cake":                           `This menu has no "cake".`,
		"h g i x escape g":                   "You pick up 16 Wood.",
		"o g tab enter tab":                  "Chest 1/1",
		"h g i\n:rage potion":                "Might 30s, Poison 10s",
		"h g i enter w p":                    "You place Wood.",
		"l j l j ..........":                 "You die, and wake where you began",
		"l j l j .......... o g e":           "You regain 4 HP.",
		":dance":                             "Type a request in JSON",
		`:{"type": "inspect"}`:               `"players": ["player"]`,
		`:{"type": "mvoe"}`:                  `did you mean "move"?`,
		`:{"type": "move"}`:                  `the field "at" is missing`,
		`:{"type":`:                          "broken JSON",
		`:{"type": "leave"}` + "\n" + "l\nl": "player at 21, 8",
		full + "dd m":                        "Your bag is full.",
		"h g c enter h p":                    "place the Workbench",
		`:{"type": "add_effect", "target": "player", "effect": "stone_skin", "duration": 99}` + "\nk": "player at 20, 7",
	} {
		all, _ := play(t, lines, "")
		assert.Contains(t, all, want, lines)
	}
}

func TestAStepThatAFallOvertakesIsNoMistake(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"pit/pack.toml": `depends = ["base"]`,
		"pit/scripts/pit.lua": `
			sandbox.request("fall", function(ctx) ctx.teleport("player", { 20, 5 }) end)
			sandbox.key { keys = { "z" }, help = "fall and step", press = function(_, ui)
			  ui.send({ type = "fall" }, { type = "move", actor = ui.player, at = { 21, 8 }, one_cell = true })
			end }`,
	})
	all, last := play(t, "z", "--pack pit")
	assert.Contains(t, last, "player at 20, 5")
	assert.NotContains(t, all, "You cannot move")
	all, _ = play(t, rejoin(`"speed": 0`)+"k", "")
	assert.Contains(t, all, "You cannot move")
}

func TestDrawingAToolLeavesTheHandAsItWas(t *testing.T) {
	_, last := play(t, rejoin(`"weapon": "stone_sword", "inventory": [{"item": "iron_pickaxe"}], "cursor": {"item": "dirt", "count": 2}`)+"dd m", "")
	assert.Contains(t, last, "Weapon Iron Pickaxe")
	assert.Contains(t, last, "Hand 2 Dirt")
}

func TestTheLastRungsWinTheGame(t *testing.T) {
	lines := rejoin(`"at": [55, 22], "respawn": [55, 22], "weapon": "iron_sword", "armor": "iron_armor", "cursor": {"item": "anvil"},`+
		`"inventory": [{"item": "crystal", "count": 14}, {"item": "ironskin_potion"}, {"item": "iron_pickaxe"}]`) +
		"w p c enter\n:crystal armor\ni\n:ironskin potion\ni lll" + strings.Repeat("f", 22) + " l g hhhh c enter"
	all, last := play(t, lines, "")
	assert.Contains(t, all, "slay Ember Wyrm (W)")
	assert.Contains(t, all, "The Ember Wyrm dies.")
	assert.Contains(t, last, "You have won!")
}

func TestMobsHuntOnlyInAWorldThatSaysSo(t *testing.T) {
	const world = "width = 12\nheight = 1\nmobs = [{ mob = \"zombie\", at = [8, 0] }]\n[settings]\nhostile_mobs = %v\n"
	for _, hostile := range []bool{false, true} {
		testkit.Enter(t, testkit.Files{"w.toml": fmt.Sprintf(world, hostile)})
		all, _ := play(t, `:{"type": "mob_wake"}`+"\nlll....", "--world w.toml")
		assert.Equal(t, hostile, strings.Contains(all, "You take 5 damage."))
	}
}

func TestAnotherPackOverridesTheData(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"calm/pack.toml":      `depends = ["base"]`,
		"calm/data/play.toml": "ladder = [\"might_ring\"]\n[mobs]\nsafe_radius = 20\n",
	})
	all, last := play(t, "l j l j ....", "--pack calm")
	assert.NotContains(t, all, "damage")
	assert.Contains(t, last, "Next, Ring of Might:")
}

func TestThePacksOwnTests(t *testing.T) {
	assert.Contains(t, testkit.Run("", "test ../content").OK(t), "1 passed")
}

func TestTheGameWorksModsMachines(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"works/pack.toml": `depends = ["base"]`,
		"works/scripts/works.lua": `
			sandbox.item("bell", { kind = "placeable", tags = { "metal" }, on_interact = function() return "Ding." end })
			sandbox.item("kiln", { kind = "chest", sections = { { name = "fuel", size = 1 }, { name = "baked", size = 1 } } })
			sandbox.mob("smith", { max_hp = 5, attack = 0, defense = 0, speed = 0, reach = 1, on_interact = function() return "Good day." end })
			sandbox.recipe("alloy", { inputs = { ["#metal"] = 2 }, output = "gel", station = "#metal" })`,
		"works.toml": `spawn = [1, 1]
			map = ["...", "b..", "..."]
			legend = { b = "bell" }
			mobs = [{ mob = "smith", id = "smith", at = [2, 1] }]
			chests = [{ item = "kiln", at = [1, 0], slots = [{}, { item = "wood", label = "Charcoal", bar = 0.25 }] }]`,
	})
	bells := rejoin(`"inventory": [{"item": "bell", "count": 2}]`)
	for lines, want := range map[string]string{
		"h":                 "Ding.",
		"l":                 "Good day.",
		"o":                 "Good day.",
		"f":                 "No mob is within reach.",
		"F":                 "The smith takes 1 damage.",
		"k":                 "Charcoal 25% baked",
		"c\n:alloy":         "alloy needs 2 any metal.",
		bells + "c\n:alloy": "You craft Gel.",
	} {
		all, _ := play(t, lines, "--pack works --world works.toml")
		assert.Contains(t, all, want, lines)
	}
}

func TestTheGameKnowsOfWhatModsAdd(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"farm/pack.toml": `depends = ["base"]`,
		"farm/scripts/farm.lua": `sandbox.item("wheat", { kind = "placeable", solid = false })
			sandbox.request("moo", { command = {}, handle = function(ctx) ctx.say(nil, "Moo\nmoo") end })`,
		"field.toml": `spawn = [0, 0]
			map = "..ww."
			legend = { w = "wheat" }`,
	})
	all, last := play(t, rejoin(`"cursor": {"item": "wood", "count": 2, "label": "Old Oak"}`)+"l l l\n:/moo", "--pack farm --world field.toml")
	assert.Contains(t, last, "at 3, 0")
	assert.Contains(t, last, "Hand 2 Old Oak")
	assert.Contains(t, all, "Moo moo")
	assert.NotContains(t, all, "You mine")
}
