package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// wanted marks a line that must get a warning with the text after it. No other line may get one.
var wanted = regexp.MustCompile(`(?:--|#) want: (.*)`)

// warningsOf runs check, which must pass, and returns its warnings by "file:line".
func warningsOf(t *testing.T, arguments string) map[string]string {
	t.Helper()
	var report struct {
		Problems []struct {
			File    string `json:"file"`
			Line    int    `json:"line"`
			Message string `json:"message"`
		} `json:"problems"`
	}
	require.NoError(t, json.Unmarshal([]byte(testkit.Run("", "check --json "+arguments).OK(t)), &report))
	warnings := map[string]string{}
	for _, p := range report.Problems {
		warnings[fmt.Sprintf("%s:%d", filepath.ToSlash(p.File), p.Line)] += p.Message + "\n"
	}
	return warnings
}

func assertWarnings(t *testing.T, arguments string, files testkit.Files) {
	t.Helper()
	testkit.Enter(t, files)
	got := warningsOf(t, arguments)
	for file, text := range files {
		for i, line := range strings.Split(text, "\n") {
			if want := wanted.FindStringSubmatch(line); want != nil {
				place := fmt.Sprintf("%s:%d", file, i+1)
				assert.Contains(t, got[place], want[1], line)
				delete(got, place)
			}
		}
	}
	assert.Empty(t, got, "false alarms")
}

// withScript returns the pack "p", which depends on base.
func withScript(script string, others ...string) testkit.Files {
	files := testkit.Files{"p/pack.toml": `depends = ["base"]`, "p/scripts/main.lua": script}
	for i := 0; i < len(others); i += 2 {
		files[others[i]] = others[i+1]
	}
	return files
}

func TestCheckWarnsOfUndefinedGlobals(t *testing.T) {
	assertWarnings(t, "p", withScript(`
		local unpack = table.unpack or unpack
		local early = function() return late() end -- want: "late": the local of that name at line 4 is not in scope
		local function late() end
		_G["made" .. "_up"] = 1
		function string.shout(s) return s:upper() end
		sandbox.on("tick", function(ctx)
			local player = ctx.players()[1]
			print(shared, made_up, string.shout("a"), unpack({}))
			print(plyer)        -- want: undefined global "plyer" (did you mean "player"?)
			if target then end  -- want: undefined global "target"
			print(os.time())    -- want: scripts do not have that part of Lua's library
			print(math.flor(1)) -- want: math has no "flor" (did you mean "floor"?)
			print(table.pack()) -- want: not part of Lua 5.1
			if sandbox.has("absent") then theirs() end -- want: "theirs"
		end)
		sandbox.on("join", function() return ctx.tick end) -- want: undefined global "ctx"`,
		"p/scripts/other.lua", `shared = 1`,
		"p/effects/e.lua", `sandbox.effect("e", { on_tick = function() return nope end }) -- want: "nope"`,
		"p/lib/unused.lua", `return function() return tostrng(1) end -- want: (did you mean "tostring"?)`,
		"p/lib/portable.lua", `
			local pack, load = table.pack or function(...) return { ... } end, loadstring or load
			local setfenv = setfenv
			local M = { ffi = jit and require("ffi"), move = unpack or table.unpack, server = ngx ~= nil }
			function M.run(f) if setfenv then setfenv(f, getfenv(1)) else debug.sethook() end end
			function M.int(n) if type(math.type) == "function" then return math.tointeger(n) end end
			function M.len(s) if _VERSION == "Lua 5.3" then return utf8.len(s) end end
			function M.update(ctx, bytes) ctx.buffer = ctx.buffer .. bytes end
			return M`))
}

func TestCheckWarnsOfUnknownMembers(t *testing.T) {
	assertWarnings(t, "p", withScript(`
		local int, helpers = sandbox.int, require("helpers")
		local function layout(ctx) return ctx.indent end
		layout({ indent = 2 })
		sandbox.request("a", function(c, req)
			c.dorp()                -- want: ctx has no "dorp" (did you mean "drop"?)
			c:gvie()                -- want: (did you mean "give"?)
			c:give(req.actor, "wood")
			c.give(c, req.actor, "wood")
			local same = c
			same.explode()          -- want: ctx has no "explode"
			if c.future then c.future() end
			if c.tikc then end      -- want: (did you mean "tick"?)
			c.score = 1             -- want: keep your own values in ctx.data
			c.data = { x = c.data.anything }
			int.bnad(1, 2)          -- want: sandbox.int has no "bnad" (did you mean "band"?)
			print(sandbox.rules.itmes) -- want: (did you mean "items"?)
			sandbox.nois(1, 2)      -- want: sandbox has no "nois"
			sandbox:copy({})        -- want: takes a dot, not a colon
			print(sandbox.data("shop").prices.wood, sandbox.data("shop").price or 1, sandbox.data("shop").title:upper())
			print(sandbox.data("shop").pirces) -- want: (did you mean "prices"?)
			print(sandbox.data("shpo"))        -- want: unknown data file "shpo"
		end)
		sandbox.on("tick", helpers.tick)
		sandbox.hud("h", function(_, screen) return screen.veiw() end) -- want: ui has no "veiw"
		sandbox.effect("e", { apply = function(stats) stats.speed = stats.speed + 1 end })
		local function mend(amount, ctx) ctx.haeal() end -- want: (did you mean "heal"?)`,
		"p/data/shop.toml", "title = 'shop'\n[prices]\nwood = 1",
		"p/lib/helpers.lua", `
			local M = {}
			function M.tick(world) return world.hieght end -- want: (did you mean "height"?)
			return M`))
}

func TestCheckWarnsOfUnknownIDs(t *testing.T) {
	assertWarnings(t, "p", withScript(`
		local GEM, items = "crystl", sandbox.rules.items
		local changing = "none"
		changing = "wood"
		sandbox.item("log", { kind = "material", tags = { "fuel" }, aliases = { "trunk" } })
		sandbox.stat("mana", { max = 5 })
		sandbox.export("total", function() end)
		sandbox.dialog("shop", function() end)
		sandbox.listen("payd", function() end)  -- want: no loaded pack emits the event "payd" (did you mean "paid"?)
		sandbox.listen("other", function() end) -- want: "other"
		sandbox.listen("paid", function(ctx, event) return event.item == "voucher" end)
		sandbox.listen("mined", function(ctx, event) return event.item == "voucher" end) -- want: unknown item "voucher"
		sandbox.guard("block", function(ctx, change) return change.to == "stne" end)     -- want: "stone"
		sandbox.listen("death", function(ctx, event) return event.tagret, event.weapon end) -- want: (did you mean "target"?)
		sandbox.listen("paid", function(ctx, event) return event.conis, event.coins end)    -- want: (did you mean "coins"?)
		sandbox.guard("damage", function(ctx, change) return change.amuont end)            -- want: (did you mean "amount"?)
		sandbox.view(function(ctx, id) return ctx.entity(id).kind == "plyer" end)           -- want: unknown kind "plyer"
		sandbox.before("craft", function(ctx, req) return req.recipe ~= "stik" end)      -- want: unknown recipe "stik"
		sandbox.request("a", function(ctx, req)
			local p = req.actor
			ctx.emit({ event = "paid", coins = 1 })
			ctx.give(p, changing) ctx.give(p, "trunk") ctx.take(p, "#fuel") ctx.adjust(p, "mana", 1) ctx.call("p:total")
			ctx.open(p, "shop") ctx.open(p, "p:shop") ctx.enqueue({ type = "MOVE", actor = p, at = { 1, 1 } })
			ctx.give(p, "crystl")               -- want: unknown item "crystl" (did you mean "crystal"?)
			ctx:give(p, GEM)                    -- want: unknown item "crystl"
			ctx.drop(req.at, { item = "moon" }) -- want: unknown item "moon"
			ctx.give(p, req.item or "wod")      -- want: "wood"
			pcall(ctx.set_block, req.at, "stoen") -- want: "stone"
			ctx.count(p, "#feul")               -- want: unknown tag "feul" (did you mean "fuel"?)
			ctx.take(p, "fuel")                 -- want: (did you mean the tag "#fuel"?)
			ctx.transfer(p, p, { item = "x1" }) -- want: unknown item "x1"
			ctx.spawn("slim", req.at)           -- want: unknown mob "slim"
			ctx.add_effect(p, "posion", 1)      -- want: unknown effect "posion"
			ctx.spend(p, "manna", 1)            -- want: unknown stat "manna"
			print(ctx.entity(p).stats.atack, ctx.entity(p).stats.max_mana) -- want: unknown stat "atack"
			ctx.call("p:totl")                  -- want: unknown export "p:totl" (did you mean "p:total"?)
			ctx.open(p, "shpo")                 -- want: unknown dialog "shpo"
			ctx.enqueue { type = "mvoe" }       -- want: unknown request type "mvoe" (did you mean "move"?)
			ctx.after(1, { type = "die", traget = p }) -- want: the request "die" has no field "traget"
			ctx.enqueue({ type = "spawn", id = "x", at = req.at, mob = "dragon" }) -- want: unknown mob "dragon"
			print(items.crystl.name, items.trunk) -- want: unknown item "crystl"
			print(ctx.block(req.at) == "lava")  -- want: unknown item "lava"
			print(req.item == "crystl")         -- want: unknown item "crystl"
			print(req.item == "everything")
		end)
		sandbox.key({ keys = { "z" }, press = function(_, ui) ui.send({ type = "tick" }, { type = "tock" }) end }) -- want: "tock"`))
}

func TestCheckKnowsEveryEventOfTheEngine(t *testing.T) {
	sources, err := filepath.Glob("../../engine/*.go")
	require.NoError(t, err)
	var script string
	for _, source := range sources {
		text, err := os.ReadFile(source)
		require.NoError(t, err)
		for _, name := range regexp.MustCompile(`\b(?:Event|Notice)[A-Z]\w+ += ("\w+")`).FindAllSubmatch(text, -1) {
			script += fmt.Sprintf("sandbox.listen(%s, function() end)\n", name[1])
		}
	}
	require.Contains(t, script, "block_changed")
	assertWarnings(t, "p", withScript(script))
}

func TestCheckAllowsForEventsWhoseNamesAreComputed(t *testing.T) {
	assertWarnings(t, "p", withScript(`
		local function announce(ctx, name) ctx.emit(name) end
		sandbox.on("tick", function(ctx) announce(ctx, "dawned") announce(ctx, "day_" .. ctx.tick) end)
		sandbox.listen("dawned", function() end)
		sandbox.listen("day_7", function() end)
		sandbox.listen("minde", function() end) -- want: (did you mean "mined"?)`))
}

func TestCheckWarnsOfFieldsThatARequestLacks(t *testing.T) {
	assertWarnings(t, "p", withScript(`
		sandbox.request("buy", { fields = { field = "string", size = { choices = { "small", "large" } } }, handle = function(ctx, r)
			print(r.field, r.FIELD, r.actor, r.type, r.size == "small")
			print(r.feild or 1)     -- want: the request "buy" has no field "feild" (did you mean "field"?)
			print(r.size == "lrage") -- want: is never "lrage" (did you mean "large"?)
			r.note = 1
			print(r.note)
		end })
		local function reward(ctx, req) return req.tagret end -- want: (did you mean "target"?)
		local function shared(req) return req.anything end
		sandbox.before("hit", function(ctx, req) reward(ctx, req) shared(req) shared(ctx.data.last) end)
		sandbox.request("free", function(ctx, req) return req.anything end)
		local function either(ctx, req) return req.recipe or req.at end
		sandbox.on("craft", either)
		sandbox.on("mine", either)
		local function reused(ctx, req) return req.reason end
		sandbox.on("leave", reused)
		sandbox.on("tick", function(ctx) reused(ctx, { reason = 1 }) end)
		sandbox.on("hit", function(ctx, req) return req.victim end) -- want: has no field "victim"
		sandbox.item("post", { kind = "placeable", on_place = function(ctx, req) return req.pos end }) -- want: "place" has no field "pos"`))
}

func TestCheckLeavesOptionalThingsAlone(t *testing.T) {
	assertWarnings(t, "p q", withScript(`
		local HAS_GEMS = sandbox.has("gems")
		local function reward(ctx, p) ctx.give(p, "crystals") end
		if HAS_GEMS then sandbox.listen("mine", function(ctx) ctx.spawn("slimes", { 1, 1 }) end) end
		sandbox.request("a", function(ctx, req)
			if sandbox.has("gems") then reward(ctx, req.actor) end
			local price = HAS_GEMS and ctx.call("gems:price")
			if sandbox.rules.items.woods then ctx.give(req.actor, "woods") end
			for _ in ipairs(sandbox.rules.tags.shiny or {}) do end
			pcall(ctx.call, "bank:balance")
			if sandbox.has("base") then ctx.give(req.actor, "wod") end -- want: "wod"
			ctx.call("p:nothing") -- want: unknown export
			if not HAS_GEMS then return end
			ctx.give(req.actor, "stones")
		end)`,
		"q/pack.toml", "depends = ['base']\noptional_depends = ['coins']",
		"q/scripts/main.lua", `
			sandbox.listen("paid", function(ctx, event)
				ctx.give(event.actor, "doubloon")
				ctx.call("coins:add", event.actor, 1)
				ctx.give(event.actor, "crystl") -- want: "crystal"
			end)`))
}

func TestCheckWarnsOfWritesToFrozenState(t *testing.T) {
	assertWarnings(t, "p", withScript(`
		local calls, seen, config, memo = 0, {}, sandbox.data("config"), require("memo")
		local function define(id) calls = calls + 1 seen[id] = true table.insert(seen, id) end
		define("a")
		sandbox.finally(function() for id in pairs(sandbox.rules.items) do define(id) end end)
		local function note(id) seen[id] = true end -- want: a hook cannot change the table seen
		local function fresh() local list = {} list[1] = 1 return list end
		local first = fresh()
		local function counter()
			local n = 0
			return function() n = n + 1 end -- want: cannot set the local "n"
		end
		sandbox.on("join", counter())
		local verbs = { wave = function() calls = 0 end } -- want: "calls"
		sandbox.request("a", function(ctx, req)
			calls = calls + 1               -- want: cannot set the local "calls"
			total = 1                       -- want: cannot set the global "total"
			table.insert(seen, 1)           -- want: table.insert in a hook cannot change the table seen
			config.limits.most = 2          -- want: the table config.limits
			sandbox.rules.items.wood.name = "" -- want: read-only
			ctx.settings.x = 1              -- want: ctx.settings
			local limits = config.limits
			limits.most = 3                 -- want: the table limits
			for _, entry in pairs(config) do entry.most = 1 end -- want: the table entry
			note(req.actor) memo.square(2) verbs[req.verb]()
			local own, sum, copy = fresh(), 0, sandbox.copy(config)
			own[2], copy.limits.most, ctx.data.n, req.x = 1, 1, 1, 1
			table.sort(own, function(a, b) sum = sum + 1 return a < b end)
			local either = seen
			either = {}
			either.x = 1
		end)`,
		"p/data/config.toml", "[limits]\nmost = 1",
		"p/lib/memo.lua", `
			local M, cache = {}, {}
			function M.square(n) cache[n] = n * n end -- want: the table cache
			function M.configure(size) M.size = size end
			return M`))
}

func TestACommentSilencesAWarning(t *testing.T) {
	assertWarnings(t, "p", withScript(`sandbox.on("tick", function(ctx)
			ctx.dorp() -- check: ignore
			ctx.dorp() -- want: "dorp"
			-- check: ignore, for a reason
			ctx.dorp()
			ctx.dorp() -- luacheck: ignore -- want: "dorp"
		end)`,
		"p/lib/vendored.lua", "-- check: ignore-file\n\nreturn function() return io.read() end"))
}

func TestOnlyCheckReadsHooksAndErrorsDoNotStopIt(t *testing.T) {
	testkit.Enter(t, withScript(`sandbox.on("leave", function(ctx) ctx.dorp() end)`))
	assert.Empty(t, testkit.Run(`{"type":"tick"}`, "run --pack p -").Stderr)
	testkit.Write(t, testkit.Files{"p/scripts/z.lua": "missing()"})
	outcome := testkit.Run("", "check --economy p")
	assert.Contains(t, outcome.Stdout, `ctx has no "dorp"`)
	assert.Contains(t, outcome.Stdout, "1 error, 1 warning")
}

func TestCheckCopesWithHostileSources(t *testing.T) {
	numbered := func(format string, count int) string {
		var b strings.Builder
		for i := range count {
			fmt.Fprintf(&b, format, i, i+1)
		}
		return b.String()
	}
	testkit.Enter(t, withScript("",
		"p/lib/globals.lua", numbered("do local name%d = nome%d end\n", 5000),
		"p/lib/chain.lua", "return function(ctx) return ctx.data"+strings.Repeat(".a", 9000)+" end",
		"p/lib/logic.lua", "return function(ctx, a) ctx.give(a, a"+strings.Repeat(" or a", 9000)+") end",
		"p/lib/deep.lua", strings.Repeat("return function(ctx) ", 150)+"x = sandbox"+strings.Repeat(" end", 150),
		"p/lib/cycle.lua", "a = b b = a c = c.c function f() return f() end if a and c and f() then nope() end",
		"p/lib/aliases.lua", numbered("g%d = g%d\n", 5000)+"if g0 then nope() end"))
	warnings := warningsOf(t, "p")
	assert.Contains(t, warnings["p/lib/globals.lua:0"], "more warnings than the 100")
	assert.Contains(t, warnings["p/lib/deep.lua:1"], `the global "x"`)
}
