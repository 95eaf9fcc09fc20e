package scaffold_test

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// typings are the annotations that a new pack gets, without the "sandbox." before each name.
type typings struct {
	classes map[string]map[string]string // the type of each field, inherited ones included
	aliases map[string]string
}

var (
	classLine = regexp.MustCompile(`^---@class (\w+)(?:: (\w+))?$`)
	fieldLine = regexp.MustCompile(`^---@field (\w+)\?? (fun\(.*|table<.*?>\S*|\S+) ?(.*)$`)
	aliasLine = regexp.MustCompile(`^---@alias (\w+) (.*)$`)
	choices   = regexp.MustCompile(`expected one of: ([^)]*)\)`)
)

// enterStarter makes a new folder with the starter in "new" the working directory.
func enterStarter(t *testing.T) typings {
	t.Helper()
	testkit.Enter(t, nil)
	run("new", "new").OK(t)
	parsed := typings{map[string]map[string]string{}, map[string]string{}}
	var class map[string]string
	commented := false
	for line := range strings.SplitSeq(strings.ReplaceAll(testkit.ReadFile(t, "new/.sandboxctl/sandbox.lua"), "sandbox.", ""), "\n") {
		if m := classLine.FindStringSubmatch(line); m != nil {
			class = map[string]string{}
			maps.Copy(class, parsed.classes[m[2]])
			parsed.classes[m[1]] = class
		} else if m := fieldLine.FindStringSubmatch(line); m != nil {
			class[m[1]] = m[2]
			assert.True(t, commented || m[3] != "", "no description: %s", line)
		} else if m := aliasLine.FindStringSubmatch(line); m != nil {
			parsed.aliases[m[1]] = m[2]
		}
		commented = strings.HasPrefix(line, "---") && !strings.HasPrefix(line, "---@")
	}
	return parsed
}

func keys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// offered returns the names that a message offers in place of an unknown one.
func offered(t *testing.T, message string) []string {
	t.Helper()
	match := choices.FindStringSubmatch(message)
	require.NotNil(t, match, message)
	return slices.Compact(slices.Sorted(strings.SplitSeq(match[1], ", ")))
}

// printed runs a command on a script, and returns what it prints after each first word.
func printed(t *testing.T, command, script, input string) map[string][]string {
	t.Helper()
	testkit.Write(t, testkit.Files{"probe/scripts/a.lua": script})
	got := testkit.Run(input, command+" --pack probe")
	got.OK(t)
	lines := map[string][]string{}
	for line := range strings.Lines(got.Stderr) {
		words := strings.Fields(line)
		lines[words[1]] = append(lines[words[1]], strings.Join(words[2:], " "))
	}
	return lines
}

func TestTypingsHaveWhatScriptsSee(t *testing.T) {
	typed := enterStarter(t)
	const list = `local function list(class, t) for key, value in pairs(t) do print(class .. " " .. key .. " " .. type(value)) end end`
	seen := printed(t, "run --strict -", list+`
		list("Int", sandbox.int)
		list("Library", sandbox)
		sandbox.effect("e", { apply = function(stats) list("Stats", stats) end })
		sandbox.item("box", { kind = "chest", capacity = 1 })
		sandbox.item("axe", { kind = "weapon", damage = 1 })
		sandbox.item("hat", { kind = "armor", defense = 1 })
		sandbox.stat("mana", { max = 1 })
		sandbox.on("grant", function(ctx)
			list("Context", ctx)
			ctx.data_of("ada", 0).n = 1
			ctx.add_effect("ada", "e", 1)
			list("Entity", ctx.entity(ctx.set_block({ 5, 5 }, "box")))
			local ada = ctx.entity("ada")
			list("Entity", ada) list("Stack", ada.cursor) list("Stack", ada.inventory[1])
			list("ItemEffect", ada.effects[1]) list("Enchantment", ada.cursor.enchantments[1])
		end)`,
		`{"type":"join","actor":"ada","weapon":"axe","armor":"hat","inventory":[{"item":"box","label":"x","bar":1}],"cursor":{"item":"axe","enchantments":[{"effect":"e"}]}}
		{"type":"grant","target":"ada","role":"r"}`)
	maps.Copy(seen, printed(t, "play", list+`
		sandbox.request("ok", function(ctx) ctx.emit("e") return 1 end)
		sandbox.request("fail", function() error("no") end)
		sandbox.console {
			start = function(_, ui) list("UI", ui) ui.send({ type = "join", actor = "a" }, { type = "ok" }, { type = "fail" }) end,
			result = function(_, _, result) list("Result", result) end,
		}`, ""))
	maps.Copy(seen, printed(t, "run -", list+`
		sandbox.stat("luck", {})
		sandbox.item("log", { kind = "material", tags = { "wood" } })
		sandbox.finally(function() list("Rules", sandbox.rules) end)`, ""))
	assert.Len(t, seen, 11)
	for class, members := range seen {
		isFunction, typedAsFunction := map[string]bool{}, map[string]bool{}
		for _, member := range members {
			name, kind, _ := strings.Cut(member, " ")
			if strings.Contains(name, "mana") {
				continue // the pack's own stats
			}
			isFunction[name] = kind == "function"
		}
		for name, kind := range typed.classes[class] {
			typedAsFunction[name] = strings.HasPrefix(kind, "fun(")
		}
		assert.Equal(t, isFunction, typedAsFunction, class)
	}
}

func TestTypingsHaveEachHooksParameters(t *testing.T) {
	typed := enterStarter(t)
	const helpers = `
		local function hook(name) return function(...) print(name .. " " .. select("#", ...)) end end
		local function def(class, t, ...) for _, key in ipairs({ ... }) do t[key] = hook(class .. "." .. key) end return t end`
	seen := printed(t, "run --strict -", helpers+`
		sandbox.item("i", def("ItemDef", { kind = "chest", capacity = 1, solid = false, timer = 1 }, "on_use", "on_place", "on_mine",
			"on_interact", "on_timer", "on_add", "on_remove", "on_neighbor", "on_enter", "on_change"))
		sandbox.mob("m", def("MobDef", { max_hp = 1, attack = 0, defense = 0, speed = 0, reach = 0, timer = 1 },
			"on_tick", "on_die", "on_timer", "on_interact"))
		sandbox.install(hook("Library.install"))
		sandbox.export("x", hook("Library.export"))
		sandbox.listen("death", hook("Library.listen"))
		sandbox.guard("block", hook("Library.guard"))
		sandbox.request("build", function(ctx)
			ctx.give(ctx.set_block({ 0, 1 }, "i"), "i")
			ctx.set_block({ 0, 2 }, "i")
			ctx.teleport("a", { 0, 1 })
			ctx.call("probe:x", 1)
		end)
		sandbox.effect("e", def("EffectDef", {}, "apply", "on_add", "on_tick", "on_expire"))
		sandbox.request("r", def("RequestDef", {}, "handle"))
		sandbox.request("s", hook("Library.request"))
		sandbox.before("r", hook("Library.before"))
		sandbox.on("r", hook("Library.on"))
		sandbox.view(hook("Library.view"))`,
		`{"type":"join","actor":"a","cursor":{"item":"i"}}{"type":"use","actor":"a"}{"type":"place","actor":"a","at":[1,1]}
		{"type":"mine","actor":"a","at":[1,1]}{"type":"spawn","mob":"m","id":"m","at":[2,2]}
		{"type":"build"}{"type":"interact","actor":"a","at":[0,1]}{"type":"interact","actor":"a","target":"m"}
		{"type":"add_effect","target":"a","effect":"e","duration":1}{"type":"tick"}{"type":"die","target":"m"}
		{"type":"r"}{"type":"s"}{"type":"inspect","view":"a"}`)
	maps.Copy(seen, printed(t, "play probe/scripts/a.lua", helpers+`
		sandbox.on("join", function(ctx) ctx.emit("e") ctx.open("player", "d") end)
		sandbox.hud("h", hook("Library.hud"))
		sandbox.dialog("d", hook("Library.dialog"))
		sandbox.console(def("ConsoleDef", {}, "file", "start", "line", "result", "event", "screen"))
		sandbox.key(def("KeyDef", { keys = { "k" } }, "press"))
		sandbox.key { keys = { "j" }, press = function(_, ui) ui.send { type = "join", actor = "player" } end }`, "k j\n:text"))
	got, want := map[string]string{}, map[string]string{}
	for hook, counts := range seen {
		got[hook] = counts[0]
	}
	for class, fields := range typed.classes {
		for field, kind := range fields {
			for _, word := range regexp.MustCompile(`\w+`).FindAllString(kind, -1) {
				if parameters, _, _ := strings.Cut(typed.aliases[word], ")"); strings.HasPrefix(parameters, "fun(") {
					want[class+"."+field] = strconv.Itoa(strings.Count(parameters, ":"))
				}
			}
		}
	}
	delete(want, "Library.migrate") // it runs only on a save
	delete(want, "ConsoleDef.stop") // and this only on a server
	assert.Equal(t, want, got)
}

func TestTypingsDeclareEachTypeThatTheyName(t *testing.T) {
	typed := enterStarter(t)
	declared := slices.Concat(keys(typed.classes), keys(typed.aliases))
	for _, match := range regexp.MustCompile(`sandbox\.([A-Z]\w*)`).FindAllStringSubmatch(testkit.ReadFile(t, "new/.sandboxctl/sandbox.lua"), -1) {
		assert.Contains(t, declared, match[1])
	}
}

func TestTypingsHaveWhatScreensTake(t *testing.T) {
	typed := enterStarter(t)
	accepted := func(nodes ...string) (names []string) {
		for _, node := range nodes {
			testkit.Write(t, testkit.Files{"probe/scripts/a.lua": "sandbox.console { screen = function() return " + node + " end }"})
			names = append(names, offered(t, strings.ReplaceAll(testkit.Run("", "play --pack probe").Stdout, "\n", " "))...)
		}
		return slices.Compact(slices.Sorted(slices.Values(names)))
	}
	assert.Equal(t, accepted(`{ { text = "", zzzzzzzz = 1 } }`), keys(typed.classes["Span"]))
	nodes := []string{"{ zzzzzzzz = 1 }"}
	for _, kind := range []string{"rows", "columns", "text", "grid", "world", "bar", "log", "button", "field", "slots", "icon", "table"} {
		nodes = append(nodes, "{ "+kind+" = 1, zzzzzzzz = 1 }")
	}
	delete(typed.classes["Node"], "tint") // only a HUD takes it
	assert.Equal(t, accepted(nodes...), keys(typed.classes["Node"]))
}

func TestTheEditorKnowsExactlyTheGlobalFunctionsThatScriptsHave(t *testing.T) {
	enterStarter(t)
	var declared []string
	for _, match := range regexp.MustCompile(`(?m)^function (\w+)`).FindAllStringSubmatch(testkit.ReadFile(t, "new/.sandboxctl/basic.lua"), -1) {
		declared = append(declared, match[1])
	}
	seen := printed(t, "run -", `for name, value in pairs(_G) do if type(value) == "function" then print("global " .. name) end end`, "")
	assert.ElementsMatch(t, seen["global"], declared)
	for _, library := range []string{"basic", "package"} {
		assert.Contains(t, testkit.ReadFile(t, "new/.luarc.json"), `"`+library+`": "disable"`)
	}
}
