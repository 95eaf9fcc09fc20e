package loader_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// In each case the packs b and c depend on a, and have the same file.
func TestUndoingAnUnrelatedPackGetsAWarning(t *testing.T) {
	const (
		script = "scripts/x.lua"
		warned = ` -- warning: the pack "c" undoes `
		key    = `sandbox.key { keys = { "k" }, press = print }`
	)
	item := func(fields string) string { return `sandbox.item("ore", { ` + fields + ` })` }
	override := func(fields string) string { return item("override = true, " + fields) }
	for name, c := range map[string]struct{ file, b, c string }{
		"hook":        {script, override("on_use = print"), override("on_use = print") + warned + `the on_use given to the item "ore" by the pack "b" at b/scripts/x.lua:1`},
		"plain key":   {script, override("max_stack = 2"), override("max_stack = 3") + warned + "the max_stack"},
		"same value":  {script, override("max_stack = 2, aliases = { 'o' }"), override("max_stack = 2, aliases = { 'o' }")},
		"other key":   {script, override("max_stack = 2"), override("name = 'Ore'")},
		"extra":       {script, override("extra = { a = { b = 1 } }"), override("extra = { a = { b = 2 } }") + warned + "the extra.a.b"},
		"other extra": {script, override("extra = { a = { b = 1 } }"), override("extra = { a = { c = 2 } }")},
		"remove":      {script, override("max_stack = 2"), item("remove = true") + warned + "the changes made to the item"},
		"bring back":  {script, item("remove = true"), item("kind = 'material'") + warned + "the removal"},
		"rival key": {script, `sandbox.effect("e", { override = true, apply = print })`,
			`sandbox.effect("e", { override = true, add = { attack = 1 } })` + warned + "the apply"},
		"request": {script, `sandbox.request("r", { override = true, handle = print })`,
			`sandbox.request("r", { override = true, handle = print })` + warned + "the handle"},
		"console":          {script, "sandbox.console {}", "sandbox.console {}" + warned + "the console"},
		"key":              {script, key, key + warned + `the binding of the key "k"`},
		"console over key": {script, key, "sandbox.console {}" + warned + "the keys"},
		"views":            {script, "sandbox.view(print)", "sandbox.view(print)"},
		"setting":          {"pack.toml", "settings.rate = 1", `settings.rate = 2 # warning: the setting "rate" by the pack "b"`},
		"same setting":     {"pack.toml", "settings.rate = 1", "settings.rate = 1"},
		"shared data":      {"data/prices.toml", "ore = 2\ntin = 1", "gold = 1\nore = 3 # warning: the data prices.ore"},
		"private data":     {"data/own.toml", "ore = 2", "ore = 3"},
	} {
		t.Run(name, func(t *testing.T) {
			files := testkit.Files{
				"a/" + script:        item("kind = 'material'") + ` sandbox.effect("e", {}) sandbox.request("r", print)`,
				"a/data/prices.toml": "ore = 1", "b/" + c.file: c.b, "c/" + c.file: c.c,
			}
			files["b/pack.toml"] += "\ndepends = ['a']"
			files["c/pack.toml"] += "\ndepends = ['a']"
			testkit.Enter(t, files)
			assertMarks(t, files, "b c")

			testkit.Write(t, testkit.Files{"c/pack.toml": files["c/pack.toml"] + "\noptional_depends = ['b']"})
			assert.Regexp(t, "^ok: ", testkit.Run("", "check b c").OK(t))
		})
	}
}

func TestAWrongVersionOperatorIsNamed(t *testing.T) {
	files := testkit.Files{"a/pack.toml": `depends = [
		"base ~> 1.0", # error: "~>" is not a version operator; use >=, >, <=, <, = or !=, as in "base >= 1.0"
		"base ^1.0", # error: "^" is not a version operator
		"base~=1", # error: "~=" is not a version operator
		"base => 1.0", # error: "=>" is not a version operator
		"base <> 1.0", # error: "<>" is not a version operator
		"base@1.0", # error: "@" is not a version operator
		"base ! 1.0", # error: "!" is not a version operator
		"base 1.0", # error: a version needs an operator, as in "base >= 1.0"
		"b~2",
		]
		optional_depends = ["c ~> 1"] # warning: "~>" is not a version operator
		conflicts = ["c ^1"] # warning: "^" is not a version operator`, "b~2/pack.toml": ""}
	testkit.Enter(t, files)
	assertMarks(t, files, "a")
}

func TestABrokenModuleStopsOnlyWhatRequiresIt(t *testing.T) {
	files := testkit.Files{
		"a/lib/newer.lua":    "return 7 // 2 -- warning: cannot be required: syntax error",
		"a/lib/string.lua":   "return 'caf\xe9' -- warning: UTF-8",
		"a/lib/comment.lua":  "-- it\x92s by Ren\xe9\r\nreturn 'é' --[[ \xff ]]",
		"a/scripts/main.lua": `assert(require("comment") == "é" and not pcall(require, "newer"))`,
	}
	testkit.Enter(t, files)
	assertMarks(t, files, "a")
	ran := testkit.Run(`{"type":"join","actor":"ada"}`, "run --pack a --save w.json -")
	ran.OK(t)
	assert.NotContains(t, ran.Stderr, "warning")
	testkit.Run("", "run --save w.json -").OK(t)

	files["a/lib/newer.lua"] = "return 7 // 2 -- error: syntax error"
	files["a/lib/string.lua"] = "return 'caf\xe9' -- error: UTF-8"
	files["a/scripts/one.lua"] = `require("newer")`
	files["a/scripts/two.lua"] = `require("string")`
	testkit.Write(t, files)
	assertMarks(t, files, "a")
}
