package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// Each script has a bug, which is mended by putting the fix in place of BUG.
var buggyScripts = map[string]struct{ script, bug, fix, report string }{
	"a timer for a player who left": {
		`sandbox.request("due", { operator = true, fields = { who = "string" }, handle = function(ctx, req)
			if BUG then ctx.heal(req.who, 1) end
		end })
		sandbox.on("mine", function(ctx, req) ctx.after(50, { type = "due", who = req.actor }) end)`,
		"true", "ctx.entity(req.who)", "in the follow-up due",
	},
	"a field that may be missing": {
		`sandbox.request("shout", { fields = { text = BUG }, handle = function(_, req) return req.text:upper() end })`,
		`"string?"`, `"string"`, "a.lua:1: ",
	},
	"a lock with three keys": {
		`sandbox.request("open", { fields = { word = "string", n = "integer", on = "boolean" }, handle = function(ctx, req)
			if req.word ~= "sesame" then ctx.refuse("wrong word") end
			if req.n ~= 4711 then ctx.refuse("wrong number") end
			if req.on then BUG end
		end })`,
		"ctx.data.a.b = 1", "return", "a.lua:4: ",
	},
	"the hundredth time": {
		`sandbox.request("pray", { fields = {}, handle = function(ctx)
			ctx.data.n = (ctx.data.n or 0) + 1
			if ctx.data.n == 100 then BUG end
		end })`,
		"error('enough')", "return", `"repeat": 100`,
	},
	"a doubled item": {
		`sandbox.item("relic", { kind = "material" })
		sandbox.on("join", function(ctx, req)
			if BUG then ctx.data.minted = true ctx.give(req.actor, "relic") end
		end)
		sandbox.invariant("one relic", function(ctx)
			local count = 0
			for _, id in ipairs(ctx.players()) do count = count + ctx.count(id, "relic") end
			return count <= 1
		end)
		sandbox.before("join", function(ctx, req) if req.cursor then ctx.refuse("no gifts") end end)`,
		"true", "false", `the invariant "p:one relic" is broken`,
	},
	"a block's rare hook": {
		`sandbox.item("altar", { kind = "placeable", timer = 300, on_timer = function(ctx, at) ctx.data_of(at).lit = true end,
			on_remove = function(ctx, at, data) if data.lit then BUG end end })`,
		`ctx.drop(at, "crystl")`, "return", "crystl",
	},
	"a mob's death": {
		`sandbox.mob("imp", { max_hp = 9, attack = 1, defense = 0, speed = 1, reach = 1 })
		sandbox.listen("death", function(ctx, event)
			if ctx.entity(event.target).name == "imp" and BUG then return #event.by end
		end)`,
		"true", "event.by", "was passed over",
	},
	"a dialog": {
		`sandbox.item("sign", { kind = "placeable", on_interact = function(ctx, req) ctx.open(req.actor, "d", { at = req.at }) end })
		sandbox.dialog("d", function(ctx, _, args) return "It is a " .. BUG end)`,
		"ctx.block(args.at)", `tostring(ctx.block(args.at))`, "the screen of ",
	},
	"a loop with no end": {
		`sandbox.request("sum", { fields = { to = BUG }, handle = function(_, req) for _ = 1, req.to do end end })`,
		`"integer"`, `{ type = "integer", max = 9 }`, "script_limit",
	},
}

func TestFuzzWritesATestThatFailsUntilTheBugIsFixed(t *testing.T) {
	for name, c := range buggyScripts {
		t.Run(name, func(t *testing.T) {
			testkit.Enter(t, testkit.Files{"p/pack.toml": "depends = ['base']\n[settings]\nscript_steps = 200000", "p/scripts/a.lua": strings.Replace(c.script, "BUG", c.bug, 1)})
			got := testkit.Run("", "fuzz p --requests 15000")
			require.Equal(t, 1, got.Status, "%s%s", got.Stdout, got.Stderr)
			assert.Contains(t, got.Stdout, c.report)
			tests, err := filepath.Glob("p/tests/fuzz_*.jsonl")
			require.NoError(t, err)
			require.Len(t, tests, 1, got.Stdout)
			assert.LessOrEqual(t, strings.Count(testkit.ReadFile(t, tests[0]), "\n{"), 8, got.Stdout)
			assert.Contains(t, testkit.Run("", "test p").Stdout, "0 passed, 1 failed")
			assert.Contains(t, testkit.Run("", "fuzz p --requests 1").Stdout, "fails for this already")

			testkit.Write(t, testkit.Files{"p/scripts/a.lua": strings.Replace(c.script, "BUG", c.fix, 1)})
			assert.Contains(t, testkit.Run("", "test p").OK(t), "1 passed")
			assert.Contains(t, testkit.Run("", "fuzz p --requests 3000").OK(t), "no faults in p: 3,000 requests")
		})
	}
}

const twoBugs = `sandbox.request("one", { fields = {}, handle = function() error("\27[2J\none") end })
sandbox.on("leave", function() error("two") end)`

func TestFuzzRepeatsItselfAndWritesOnlyWhenAsked(t *testing.T) {
	testkit.Enter(t, testkit.Files{"p/scripts/a.lua": twoBugs, "w.toml": "width = 5\nheight = 5"})
	const search = "fuzz p --requests 500 --dry-run --json --seed "
	first := testkit.Run("", search+"7")
	assert.Equal(t, first, testkit.Run("", search+"7"))
	assert.NotEqual(t, first.Stdout, strings.Replace(testkit.Run("", search+"8").Stdout, `"8"`, `"7"`, 1))
	first.Status--
	first.Prints(t, `{"ok":false,"seed":"7","packs":[{"name":"p","requests":500,"finds":[{"code":"script_error"},{"test":null}]}]}`)
	assert.NoDirExists(t, "p/tests")

	testkit.Write(t, testkit.Files{"p/tests/fuzz_a_1.jsonl": `{"type":"join","actor":"ada"}`})
	got := testkit.Run("", "fuzz p --requests 500 --world w.toml --set fair_play=true").Stdout
	assert.Contains(t, got, "fuzz_a_1_2.jsonl; run it with: sandboxctl test p --world w.toml --set fair_play=true\n")
	assert.NotContains(t, got, "\x1b")
	assert.Contains(t, testkit.Run("", "test p").Stdout, "1 passed, 2 failed")
}

func TestShrinkingKeepsToTheWayInWhichALineFails(t *testing.T) {
	const line = `sandbox.request("peek", { fields = { actor = "string" }, handle = function(ctx, req) return ctx.entity(req.actor).cursor.item end })`
	testkit.Enter(t, testkit.Files{
		"p/scripts/a.lua": line,
		"p/tests/a.jsonl": `{"type":"join","actor":"bob"}{"type":"join","actor":"ada"}{"type":"peek","actor":"ada"}`,
	})
	assert.Regexp(t, `(?s)field 'cursor'.*"join", "actor": "ada"}\s+{"type": "peek", "actor": "ada"}`, testkit.Run("", "fuzz p --requests 1").Stdout)
}

func TestFuzzOutsideAPacksFolder(t *testing.T) {
	testkit.Enter(t, testkit.Files{"p/pack.toml": "", "p/scripts/a.lua": twoBugs + "\nlocal function unused()\nreturn 1 end"})
	testkit.Run("", "bundle p --output p.zip").OK(t)
	got := testkit.Run("", "fuzz p.zip --requests 500")
	assert.Equal(t, 1, got.Status, got.Stderr)
	assert.Contains(t, got.Stdout, "a.lua (not run: 4)\n2 faults in p")
	t.Chdir("p/scripts")
	assert.Contains(t, testkit.Run("", "fuzz --requests 1").Stderr, "this pack is not loaded")
}

func TestAFindIsMadeOfPlainValuesAndSaysWhenItIsRefused(t *testing.T) {
	const shop = `sandbox.request("stock", { fields = { count = { type = "integer", min = LEAST } }, handle = function(ctx)
			ctx.data[#ctx.data + 1] = true
		end })
		sandbox.request("take", { fields = { lot = "integer" }, handle = function(ctx, req) assert(not ctx.data[req.lot]) end })`
	testkit.Enter(t, testkit.Files{
		"p/scripts/a.lua": strings.Replace(shop, "LEAST", "0", 1),
		"p/tests/a.jsonl": `{"type":"join","actor":"ada"}{"type":"stock","count":0,"repeat":3}{"type":"take","lot":3}`,
	})
	assert.Contains(t, testkit.Run("", "fuzz p --requests 1").Stdout, `{"type": "stock", "count": 1}`+"\n    "+`{"type": "take", "lot": 1}`)
	testkit.Write(t, testkit.Files{
		"p/scripts/a.lua": strings.Replace(shop, "LEAST", "1", 1),
		"p/tests/a.jsonl": `{"type":"join","actor":"ada"}{"type":"stock","count":0,"repeat":3,"expect":{"ok":"any"}}`,
	})
	assert.Contains(t, testkit.Run("", "test p").OK(t), "(4 requests; 1 line refused)")
}

func TestFuzzLeavesAloneWhatATestExpects(t *testing.T) {
	testkit.Enter(t, testkit.Files{"p/scripts/a.lua": twoBugs, "p/tests/a.jsonl": `{"type":"join","actor":"ada"}
		{"type":"one","expect":{"ok":false,"code":"script_error"}}`})
	assert.Regexp(t, `(?s)a.lua:2: two.*1 fault in p`, testkit.Run("", "fuzz p --requests 500").Stdout)
}

func TestFuzzPutsAFindInTheMemberThatHasIt(t *testing.T) {
	testkit.Enter(t, testkit.Files{"all/pack.toml": `depends = ["p"]`, "all/packs/p/pack.toml": "", "all/packs/p/scripts/a.lua": twoBugs})
	assert.Regexp(t, `(?s)2 faults in p: 500 requests.*no faults in all: 500 requests`, testkit.Run("", "fuzz all --requests 1000").Stdout)
	written, err := os.ReadDir("all/packs/p/tests")
	require.NoError(t, err)
	assert.Len(t, written, 2)
	assert.NoDirExists(t, "all/tests")
}

func TestFuzzEndsWhateverThePackDoes(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"shut/scripts/a.lua": `sandbox.before("join", function(ctx) ctx.refuse("closed") end)`, "bad/items/a.toml": "[x]",
		"slow/scripts/a.lua": `sandbox.on("tick", function() while true do end end)`, "slow/pack.toml": "[settings]\nscript_steps = 100000",
	})
	testkit.Run("", "fuzz shut --requests 2000").OK(t)
	assert.Contains(t, testkit.Run("", "fuzz slow --requests 2000").Stdout, "1 fault in slow")
	testkit.Run("", "fuzz bad").Refused(t, "a.toml:1: ")
	testkit.Run("", "fuzz shut --requests 0").Refused(t, "--requests")
}
