package loader_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
)

func TestMistakesInModdingKeysAreNamed(t *testing.T) {
	files := testkit.Files{
		"a/items/a.toml": `
			log = { kind = "material", tags = ["wood"] }
			hash = { kind = "material", tags = ["#wood"] } # error: must be a plain name
			word = { kind = "material", tags = "wood" } # error: tags must be a list
			dust = { kind = "material", solid = false } # error: solid is not for the kind "material"
			weed = { kind = "placeable", replaceable = true } # error: needs solid = false
			idle = { kind = "placeable", timer = 3 } # error: timer needs on_timer
			zero = { kind = "placeable", timer = 0 } # error: at least 1 tick
			back = { kind = "placeable", timer = [5, 2] } # error: in that order
			text = { kind = "placeable", timer = "3" } # error: a number of ticks, or a list of two
			half = { kind = "placeable", timer = [1, 2.5] } # error: timer must be a whole number
			bare = { kind = "chest" } # error: "capacity" is missing
			both = { kind = "chest", capacity = 1, sections = [{ name = "a", size = 1 }] } # error: not both
			[oven]
			kind = "chest"
			sections = [
				{ name = "a", size = 0 }, # error: size is 0
				{ name = "a", size = 1 }, # error: two sections are called "a"
				{ name = "b" }, # error: "size" is missing
				{ name = "c", size = 1, accepts = "lgo" }, # error: (did you mean "log"?)
				{ name = "d", size = 1, accepts = "#wod" }, # warning: no item has the tag "wod" (did you mean "wood"?)
			]`,
		"a/recipes/a.toml": `[r]
			output = "#wood" # error: unknown item
			station = "#anvil" # warning: no item has the tag "anvil"
			inputs = { "#wood" = 1 }`,
		"a/stats/a.toml": `
			mana = { max = 10 }
			luck = { bsae = 1 } # error: (did you mean "base"?)
			both = { base = 1, max = 2 } # error: not both
			drip = { regeneration = 1 } # error: only for a gauge
			speed = { base = 1 } # error: already a stat called "speed"`,
		"a/stats/b.toml": "[grit]\nbase = two # error: needs quotes",
		"a/effects/a.toml": `
			a.add.max_mna = 1 # error: (did you mean "max_mana"?)
			b.add.mana = 1 # error: effects change max_mana or mana_regeneration
			c.add.grit = 1`,
		"a/scripts/a.lua": `
			sandbox.guard("blocks", print) -- error: (did you mean "block"?)
			sandbox.listen("", print) -- error: an event's name
			sandbox.export("a:x", print) -- error: a plain name
			sandbox.export("y", print)
			sandbox.export("y", print) -- error: defined twice
			sandbox.item("p", { kind = "placeable", on_change = print }) -- error: only for "chest"
			sandbox.request("r1", { handle = print, role = "" }) -- error: role is empty
			sandbox.request("r2", { handle = print, fields = { "to?" }, command = { "too" } }) -- error: no field "too"
			sandbox.request("r3", { handle = print, fields = { a = { choices = {} } } }) -- error: choices is empty
			sandbox.request("r4", { handle = print, fields = { a = { choices = { "x", 1 } } } }) -- error: the choice 1
			sandbox.request("r5", { handle = print, fields = { a = { items = { fields = { b = "strng" } } } } }) -- error: "string"`,
	}
	testkit.Enter(t, files)
	assertMarks(t, files, "a")
}

func TestScriptsSeeNewKeysOnlyWhereTheyAreUsed(t *testing.T) {
	const probe = `{"type":"join","actor":"ada"}{"type":"probe"}`
	testkit.Enter(t, testkit.Files{
		"a/items/a.toml": "box = { kind = 'chest', capacity = 2 }",
		"a/scripts/a.lua": `sandbox.request("probe", function()
			print(sandbox.rules, sandbox.rules.tags, sandbox.rules.stats)
		end)`,
		"b/pack.toml":    "depends = ['a']",
		"b/stats/a.toml": "luck = { base = 2 }",
		"b/items/a.toml": "box = { override = true, tags = ['wood'], sections = [{ name = 'a', size = 3 }] }",
		"b/items/b.lua": `sandbox.item("box", { override = true, tags = { "fuel", "wood" } })
			sandbox.mob("ent", { max_hp = 1, attack = 0, defense = 0, speed = 0, reach = 0, tags = { "wood" } })`,
	})
	assert.Contains(t, testkit.Run(probe, "run --pack a -").Stderr, `{effects = {}, items = {box = {capacity = 2, extra = {}, `+
		`id = "box", kind = "chest", max_stack = 1, name = "box"}}, mobs = {}, recipes = {}}  {}  {}`)
	got := testkit.Run(probe, "run --pack b -").Stderr
	assert.Contains(t, got, `{capacity = 3, extra = {}, id = "box", kind = "chest", max_stack = 1, name = "box", `+
		`sections = {{name = "a", size = 3}}, tags = {"wood", "fuel"}}`)
	assert.Contains(t, got, `  {fuel = {"box"}, wood = {"box", "ent"}}  {luck = {base = 2, extra = {}, id = "luck", name = "luck"}}`)
}

func TestPlayersAreShownTheKeysOfLivingBlocks(t *testing.T) {
	source, _ := loader.FromFiles("p", map[string]string{"scripts/a.lua": `
		sandbox.item("a", { kind = "placeable", solid = true })
		sandbox.item("b", { kind = "chest", solid = false, replaceable = true, tags = { "t" }, on_interact = print,
			timer = 1, on_timer = print, sections = { { name = "s", size = 2, accepts = "#t", take_only = true } } })
		sandbox.mob("m", { max_hp = 1, attack = 0, defense = 0, speed = 0, reach = 0, tags = { "t" }, on_interact = print })`})
	set, problems := loader.Build([]*loader.Source{source}, nil)
	require.Empty(t, problems)
	items, _, mobs, _ := set.Shown()
	assert.JSONEq(t, `{"id":"a","name":"a","kind":"placeable","max_stack":64}`, items[0].String())
	assert.JSONEq(t, `{"id":"b","name":"b","kind":"chest","max_stack":1,"capacity":2,"solid":false,"replaceable":true,"tags":["t"],
		"on_interact":true,"sections":[{"name":"s","size":2,"accepts":"#t","take_only":true}]}`, items[1].String())
	assert.JSONEq(t, `{"id":"m","name":"m","tags":["t"],"on_interact":true}`, mobs[0].String())
}

func TestEffectsChangeAnotherPacksStats(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"a/stats/a.toml":   "luck = { base = 2 }",
		"a/stats/b.lua":    `sandbox.stat("mana", { max = 10, regeneration = 0.5 })`,
		"b/pack.toml":      "depends = ['a']",
		"b/effects/a.toml": "[lucky]\nadd = { luck = 1, attack = 1 }\nmultiply = { max_mana = 2 }",
		"b/effects/b.lua":  `sandbox.effect("calm", { apply = function(stats) stats.mana_regeneration = stats.luck end })`,
	})
	testkit.Run(`{"type":"join","actor":"ada"}
		{"type":"add_effect","target":"ada","effect":"lucky","duration":5}{"type":"add_effect","target":"ada","effect":"calm","duration":5}
		{"type":"inspect","target":"ada"}`, "run --json --pack b -").Prints(t, `{"ok":true}`, `{"ok":true}`, `{"ok":true}`,
		`{"output":{"stats":{"luck":3,"max_mana":20,"mana_regeneration":3}}}`)
}

func TestRequestsTakeRolesChoicesAndNestedFields(t *testing.T) {
	testkit.Enter(t, testkit.Files{"a/scripts/a.lua": `sandbox.request("order", {
		role = "cook",
		fields = { size = { choices = { "small", "large" } }, lines = { items = { fields = { item = "string", count = "integer?" } } } },
		handle = function(_, req) return req.lines end,
	})`})
	const join = `{"type":"join","actor":"ada"}`
	const order = `{"type":"order","actor":"ada","size":"small","lines":[{"item":"pie"}]}`
	testkit.Run(join+order+`{"type":"grant","target":"ada","role":"cook"}`+order, "run --json --pack a -").
		Prints(t, `{"ok":true}`, `{"code":"no_role"}`, `{"ok":true}`, `{"output":[{"item":"pie"}]}`)
	assert.Contains(t, testkit.Run(join+`{"type":"order","size":"smal","lines":[]}`, "run --pack a -").Stdout, `did you mean "small"`)
	assert.Contains(t, testkit.Run(join+`{"type":"order","size":"small","lines":[{}]}`, "run --pack a -").Stderr, `"item"`)
}

func TestAWorldsStacksTakeLabelsBarsAndData(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"a/items/a.toml": "box = { kind = 'chest', capacity = 1, aliases = ['crate'] }",
		"a/world.toml": `map = [".c"]
			legend.c = "crate"
			chests = [{ id = "b", item = "crate", at = [0, 0], slots = [{ item = "crate", label = "Old", bar = 0.5, data.a.age = 7 }] }]`,
	})
	testkit.Run(`{"type":"inspect","target":"b"}`, "run --json --pack a -").
		Prints(t, `{"output":{"slots":[{"item":"box","label":"Old","bar":0.5,"data":{"a":{"age":7}}}]}}`)
}

// The first release let a pack use these names as it liked.
func TestAPackMayUseTheNewNamesForItsOwnThings(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"a/stats":              "a file",
		"a/scripts/a.lua":      `for _, name in ipairs({ "say", "interact", "grant", "revoke" }) do sandbox.request(name, function() return name end) end`,
		"a/scripts/b.lua":      `package, stats, tags = { weight = 1 }, {}, {}`,
		"b/pack.toml":          "",
		"b/stats/scores.toml":  "season = 3\n[ada]\nname = 'Ada'\nwins = 2",
		"b/stats/draft.toml":   "wins: 2",
		"b/stats/plot.lua":     "io.write('caf\xe9')",
		"b/stats/old/2020.csv": "ada,2",
	})
	assert.Regexp(t, "^ok: ", testkit.Run("", "check a").OK(t))
	assert.Contains(t, testkit.Run("", "check b").OK(t), "ok, 4 warnings")

	source, _ := loader.FromFiles("a", map[string]string{"scripts/a.lua": testkit.ReadFile(t, "a/scripts/a.lua")})
	set, _ := loader.Build([]*loader.Source{source}, nil)
	for _, name := range []string{"say", "interact", "grant", "revoke"} {
		def, defined := set.Rules.Request(name)
		assert.True(t, defined && !def.Operator, name)
	}
}
