package scripting_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// printedBy returns what some packs print as they load, one call a line.
func printedBy(t *testing.T, packs ...files) string {
	t.Helper()
	return start(t, packs...).log()
}

func (g *game) log() string {
	var lines []string
	for _, entry := range g.printed {
		lines = append(lines, entry.Text)
	}
	return strings.Join(lines, "\n")
}

func TestOrdinaryModulesLoad(t *testing.T) {
	for lua, want := range map[string]string{
		`require("shapes").name, require("shapes") == require("shapes.init")`: "shapes  true",
		`require("shapes").parts`: `{"square", "square", "square", "top"}`,
		`require("shapes/square"), require("lib.shapes.square"), require("./../lib/top")`: "square  square  top",
		`require("json.min"), require("script"), require("silent"), require("no")`:        "min  run  true  false",
		`require("string") == string, require("table") == table, package`:                 "true  true  nil",
		`pcall(require, "os")`:     `false  a/scripts/main.lua:1: no module "os": scripts do not have that part of Lua's library`,
		`pcall(require, "newer")`:  "false  a/lib/newer.lua:1: syntax error near '/'",
		`pcall(require, "x.y")`:    `false  a/scripts/main.lua:1: no module "x.y": the pack "a" has no lib/x/y.lua or lib/x/y/init.lua`,
		`pcall(require, "./main")`: `false  a/scripts/main.lua:1: no module "./main": scripts/main.lua is outside lib/, which is where modules go`,
		`require("polyfill") and table.pack(table.unpack({ 7, 8 })), (" a "):trim()`:             "{7, 8, n = 2}  a",
		`package.loaded.top, require("top"), package.loaded.top, package.loaded.math == math`:    "nil  top  top  true",
		`rawset(package.preload, "made", function(name) return name end) and require("made")`:    "made",
		`rawset(package.loaded, "given", 5) and require("given"), package.config:sub(1, 1)`:      "5  /",
		`require("early").other.back == require("early"), package.loaded.early.other.back.ready`: "true  true",
	} {
		pack := files{
			mainFile: "print(" + lua + ")",
			"lib/shapes/init.lua": `local here = (...):gsub("%.init$", "")
				return { name = ..., parts = { require(here .. ".square"), require("./square"), require("shapes.cube"), require("../top") } }`,
			"lib/shapes/square.lua": `return "square"`,
			"lib/shapes/cube.lua":   `return require((...):match("(.-)[^%.]+$") .. "square")`,
			"lib/top.lua":           `return "top"`,
			"lib/json.min.lua":      `return "min"`,
			"lib/script.lua":        "#!/usr/bin/env lua\nreturn 'run'",
			"lib/silent.lua":        "",
			"lib/no.lua":            "return false",
			"lib/newer.lua":         "return 7 // 2",
			"lib/polyfill.lua": `table.unpack = table.unpack or unpack
				table.pack = function(...) return { n = select("#", ...), ... } end
				function string:trim() return self:match("^%s*(.-)%s*$") end`,
		}
		if strings.Contains(lua, "early") {
			pack["lib/early.lua"] = `local M = {} package.loaded[...] = M M.other = require("other") M.ready = true`
			pack["lib/other.lua"] = `return { back = require("early") }`
		}
		assert.Equal(t, want, printedBy(t, pack), lua)
	}
}

func TestReadOnlyMessagesAreTrueWhileLoading(t *testing.T) {
	for _, lua := range []string{`sandbox.x = 1`, `sandbox.rules.items.wood.name = 1`, `require("a:global")`, `require("a:polyfill")`} {
		_, problems := load(t, files{"lib/global.lua": "x = 1", "lib/polyfill.lua": "table.x = 1"}, script(lua))
		require.ErrorContains(t, problems, "a pack that has finished loading", lua)
		assert.NotContains(t, problems.Error(), "ctx.data", lua)
	}
}

func TestPrintShowsContents(t *testing.T) {
	const point = `local Point = { __tostring = function(p) return table.concat({ "(", p.x, ")" }) end } `
	for lua, want := range map[string]string{
		`print({ 1, "a\n", { b = true }, ["c d"] = print, [7] = sandbox.null }, {})`: `{1, "a\n", {b = true}, ["c d"] = function, [7] = null}  {}`,
		`local t, twice = {}, {} t.t, t[1], t[2] = t, twice, twice print(t)`:         "{{}, {}, t = <cycle>}",
		`print({ { { { { { { { 1 } } } } } } } })`:                                   "{{{{{{{...}}}}}}}",
		`ctx.data.a = { 1, { 2 } } ctx.data.a[2].n = 3 print(ctx.data, req)`:         `{a = {1, {2, n = 3}}}  {type = "probe"}`,
		`print(ctx, { ctx })`: "table: #1  {{...}}",
		point + `local p = setmetatable({ x = 1 }, Point) print(p, { p }) p.x = 2 print({ p })`:           "(1)  {(1)}\n{(2)}",
		`print({ {}, {} }) print(tostring({}))`:                                                           "{{}, {}}\ntable: #2",
		`local n = 0 print({ setmetatable({ 1 }, { __tostring = function() n = n + 1 end }) }, n)`:        "{{1}}  0",
		`print({ setmetatable({ 1 }, { __tostring = function() while true do end end }) })`:               "{{1}}",
		`print({ setmetatable({}, { __tostring = function() ctx.data.x = 1 return "" end }) }, ctx.data)`: "{{}}  {}",
	} {
		g := start(t, probe(lua))
		g.play(`"type":"probe"`)
		assert.Equal(t, want, g.log(), lua)
	}
}

func TestPrintingContentsIsFreeAndBounded(t *testing.T) {
	const setUp = `local list = {} for i = 1, 5000 do list[i] = { i } end ctx.data.a = { { 1 } } local full, empty = { list, ctx.data }, {} `
	spent := func(body string) (*game, [2]int64) {
		g := start(t, probe(setUp+body))
		g.play(`"type":"probe"`)
		var total [2]int64
		for _, usage := range g.set.Profile() {
			total[0] += usage.Steps
			total[1] += usage.Memory
		}
		return g, total
	}
	g, showing := spent(`for _ = 1, 500 do print(full) end return ctx.data.a[1]`)
	_, plain := spent(`for _ = 1, 500 do print(empty) end return ctx.data.a[1]`)
	assert.Equal(t, plain, showing)
	first, last := g.printed[0].Text, g.printed[499].Text
	assert.Regexp(t, `^\{\{\{1\}, \{2\}, .*\.\.\.\}$`, first)
	assert.Less(t, len(first), 2200)
	assert.Less(t, len(last), len(first)/2, "a flood of prints is shown less")
}

func TestFinallySeesEveryPackAndMayStillDefine(t *testing.T) {
	start(t, files{"lib/fuels.lua": "return {}", mainFile: `
		local fuels, count = require("fuels"), 0
		local before = { sandbox.has("b"), sandbox.has("c"), sandbox.rules.items.peat == nil }
		sandbox.finally(function()
			for id, item in pairs(sandbox.rules.items) do
				if item.extra.fuel then
					fuels[#fuels + 1], count = id, count + 1
					sandbox.recipe("burn_" .. id, { inputs = { [id] = 1 }, output = "crate" })
					sandbox.item(id, { override = true, name = "Fuel" })
				end
			end
			sandbox.finally(function() seen = sandbox.rules.recipes.burn_peat.output end)
		end)
		sandbox.request("read", function() return { before, fuels, count, seen, sandbox.rules.items.peat.name } end)
		sandbox.request("write", function() fuels[1] = 1 end)
		sandbox.request("count", function() count = 1 end)
		sandbox.request("late", function() sandbox.finally(print) end)`,
	}, script(`
		assert(not pcall(table.insert, require("a:fuels"), "mine"))
		sandbox.item("peat", { kind = "material", extra = { fuel = 1 } })`)).play(`
		"type":"read" ~ "output":[[true,false,true],["peat","wood"],2,"crate","Fuel"]
		"type":"write" => script_error ~ read-only
		"type":"count" => script_error ~ read-only
		"type":"late" => script_error ~ only while the pack loads`)

	_, problems := load(t, script("sandbox.finally(function()\nerror('no') end)"))
	assert.ErrorContains(t, problems, "main.lua:2: no")
}

func TestDataAndExtraHoldAnyTOML(t *testing.T) {
	const values = `{ day = 1979-05-27, leap = 23:59:60, at = 1979-05-27 07:32:00Z, far = -inf, odd = nan, big = 9007199254740993,
		"" = [{ "" = [[{ a = 1 }]] }], r = 1, R = 2, 1 = [1, "a", [true]] }`
	const want = `{[""] = {{[""] = {{{a = 1}}}}}, ["1"] = {1, "a", {true}}, R = 2, at = "1979-05-27 07:32:00Z", ` +
		`big = "9007199254740993", day = "1979-05-27", far = -inf, leap = "23:59:60", odd = nan, r = 1}`
	assert.Equal(t, want+"\n"+want+"\n{far = inf}", printedBy(t, files{
		"data/deep/x.toml": "v = " + values,
		"items/x.toml":     "[x]\nkind = 'material'\nextra = " + values,
		"items/y.lua":      `sandbox.item("y", { kind = "material", extra = { far = math.huge } })`,
		mainFile:           `print(sandbox.data("deep/x").v) print(sandbox.rules.items.x.extra) print(sandbox.rules.items.y.extra)`,
	}))
}

func TestOtherPacksFollowARenamedItem(t *testing.T) {
	start(t, script(`
		sandbox.item("red_gem", { kind = "material", aliases = { "ruby" } })
		sandbox.item("slag", { kind = "material", aliases = { "dross" } })`,
	), script(`
		sandbox.item("ruby", { override = true, name = "Ruby" })
		sandbox.item("dross", { remove = true })
		sandbox.item("ore", { kind = "placeable", drops = { { item = "ruby" } } })
		sandbox.recipe("cut", { inputs = { ruby = 2 }, output = "ruby" })
		sandbox.request("probe", function()
			local items, ids, old = sandbox.rules.items, {}, "ruby"
			for id in pairs(items) do ids[#ids + 1] = id end
			return { ids, items.ruby == items.red_gem, items[old].name, items.ore.drops[1].item, sandbox.rules.recipes.cut.inputs, items.dross }
		end)`)).play(`"type":"probe" ~ "output":[["crate","ore","red_gem","wood"],true,"Ruby","red_gem",{"red_gem":2}]`)
}

func TestNoiseTakesOnlyFiniteNumbers(t *testing.T) {
	gives(t, map[string]string{
		`return { sandbox.noise(1, 2) == sandbox.noise(1, 2, 0), sandbox.noise(1, 2) == sandbox.noise(1, 2, 1) }`: ` ~ "output":[true,false]`,
		`sandbox.noise(0 / 0, 1)`:        ` => script_error ~ bad argument #1`,
		`sandbox.noise(1, 1, math.huge)`: ` => script_error ~ bad argument #3`,
		`sandbox.noise(1)`:               ` => script_error ~ bad argument #2`,
	})
}
