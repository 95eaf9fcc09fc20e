package cli_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

const shelfModule = `local shelf = {}
function shelf.double(n) return n * 2 end
function shelf.put(ctx, n) ctx.data.n = n return ctx.tick, { n } end
return shelf`

func TestTestsInLua(t *testing.T) {
	const join = `test.send { type = "join", actor = "ada" }` + "\n"
	for script, want := range map[string]string{ // nothing wanted means a pass
		`for i = 1, 9 do assert(require("shelf").double(i) == i + i) end`:                                                  "",
		`local s = require("shelf") test.equal({ test.call(s.put, 4) }, { 0, { 4 } })`:                                     "",
		join + `test.call(function(ctx) ctx.data.n = 4 end) test.equal(test.send { type = "count" }.output.n, 5)`:          "",
		join + `test.equal(test.send { type = "relay", to = "count" }.follow_ups[1].output.n, 1)`:                          "",
		join + `assert(not test.send { type = "deny", expect = { ok = "any" } }.ok)`:                                       "",
		join + `test.send { type = "count", ["repeat"] = 3, expect = {} } test.case("fresh", function() ` + join + ` end)`: "",
		`assert(not pcall(test.call, function(ctx) ctx.data.n = 1 ctx.refuse("no") end))
		 assert(test.call(function(ctx) return ctx.data.n end) == nil)`: "",
		`local n = math.random(1e9) test.case("again", function() assert(math.random(1e9) == n) end)`: "",

		`test.equal({ 1, 2 }, { 1, 3 }, "sums")`:       "a.lua:1: sums: [2]: expected 3, got 2\n",
		`test.send({ type = "tick" }, { ok = false })`: "takes one request",
		"\n":                       "a.lua:1: the test is empty",
		"\nassert(1 == 2, 'sums')": "a.lua:2: sums\n",
		`test.equal({ a = 1, b = { 2 } }, { a = 1 })`:                        "a.lua:1: b: expected null, got [2]\n",
		"\nrequire('shelf').double()":                                        "a.lua:2: a script failed\n    script_error: p/lib/shelf.lua:2: ",
		join + `test.send { type = "deny" }`:                                 "a.lua:2: deny: ok: expected true, got false",
		join + `pcall(test.send, { type = "relay", to = "crash" })`:          "a.lua:2: relay: a script failed in the follow-up crash",
		join + `test.call(function(ctx) ctx.enqueue { type = "crash" } end)`: "a script failed in the follow-up crash",
		`test.call(function(ctx) ctx.data.n = 100 end)`:                      `the invariant "p:few" is broken`,
		`test.send { type = "cuont" }`:                                       `a.lua:1: unknown request type "cuont" (did you mean "count"?)`,
		`test.send { type = "count" }`:                                       "never handled",
		`sandbox.item("x", { kind = "material" })`:                           "not in a test",
		`local give = test.call(function(ctx) kept = ctx.give end) kept()`:   "works only inside the function",
		`test.call(function() test.send { type = "tick" } end)`:              "inside test.call",
		`while true do end`:                                                  "budget of steps",
		"test.case('one', function() error('x') end)\ntest.case('two', function() end)\ntest.case('three', function() error('y') end)": "a.lua:1: one: x\np/tests/a.lua:3: three: y\n",
	} {
		testkit.Enter(t, testkit.Files{
			"p/scripts/a.lua": counterScript + ` sandbox.invariant("few", function(ctx) return (ctx.data.n or 0) < 50 end)`,
			"p/lib/shelf.lua": shelfModule, "p/tests/a.lua": script,
		})
		got := testkit.Run("", "test p")
		if want == "" {
			assert.Contains(t, got.OK(t), "1 passed, 0 failed")
			continue
		}
		assert.Equal(t, 1, got.Status, script)
		assert.Contains(t, got.Stdout, want)
	}
}

func TestATestInLuaLeavesNothingBehind(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"p/scripts/a.lua": `sandbox.request("late", function() require("shelf") end)`, "p/lib/shelf.lua": shelfModule,
		"p/tests/a.lua": testkit.UTF16("leak = require('shelf')\r\n", binary.LittleEndian),
		"p/tests/b.lua": `assert(leak == nil) test.send { type = "join", actor = "ada" }
			test.send { type = "late", expect = { ok = false, code = "script_error" } }`,
	})
	assert.Contains(t, testkit.Run("", "test p").OK(t), "2 passed")
	testkit.Write(t, testkit.Files{"p/tests/c.lua": "\nif then"})
	testkit.Run("", "test p").Refused(t, "c.lua:2: ")
	assert.Contains(t, testkit.Run("", "check p").OK(t), "c.lua:2: warning: this test cannot run")
}

func TestInvariantsAreCheckedAfterEveryRequest(t *testing.T) {
	const batch = `{"type":"join","actor":"ada"}` + "\n" + `{"type":"count","repeat":5}` + "\n" + `{"type":"count"}`
	for body, want := range map[string]string{
		`return (ctx.data.n or 0) ~= 3`:            `a.jsonl:2: count: the invariant "p:rule" is broken (repeat 3 of 5)` + "\n    script_error: p/scripts/b.lua:1: it returned false\n0 passed",
		`return (ctx.data.n or 0) < 6, ctx.data.n`: "a.jsonl:3: count: the invariant \"p:rule\" is broken\n    script_error: p/scripts/b.lua:1: 6\n",
		`return 1`:                                 "must return true, but this returned a number\n0 passed",
		`ctx.data.n = 1 return true`:               "may only read",
		`return ctx.random() < 2`:                  "cannot draw random numbers",
		`while ctx.data.n == 6 do end return true`: "script_limit",
	} {
		testkit.Enter(t, testkit.Files{
			"p/scripts/a.lua": counterScript, "p/scripts/b.lua": `sandbox.invariant("rule", function(ctx) ` + body + ` end)`, "p/tests/a.jsonl": batch,
		})
		got := testkit.Run("", "test p")
		assert.Equal(t, 1, got.Status, body)
		assert.Contains(t, got.Stdout, want)
		testkit.Run(batch, "run --strict --pack p -").OK(t)
	}
}

func TestNoCrashHidesBehindAnExpectation(t *testing.T) {
	const join = `{"type":"join","actor":"ada"}`
	for batch, want := range map[string]string{
		`{"type":"relay","to":"crash","expect":{"events":[]}}`:                     "in the follow-up crash",
		`{"type":"relay","to":"crash","expect":{"follow_ups":[{"type":"crash"}]}}`: "in the follow-up crash",
		`{"type":"relay","to":"crash","expect":{"output":1}}`:                      "a.lua:2: boom",
		`{"type":"count"}{"type":"tick","expect":{"follow_ups":[]}}`:               "bad tick",
		`{"type":"count"}{"type":"tick","expect":{"events":[{}]}}`:                 "bad tick",
		`{"type":"crash","expect":{"ok":"any"}}`:                                   "crash: a script failed",
		`{"type":"count","expect":{"screens":true}}`:                               "the screen of ada failed",
	} {
		testkit.Enter(t, testkit.Files{
			"p/scripts/a.lua": counterScript + ` sandbox.hud("h", function() error("blind") end)`, "p/tests/a.jsonl": join + batch,
		})
		got := testkit.Run("", "test p")
		assert.Equal(t, 1, got.Status, batch)
		assert.Contains(t, got.Stdout, want)
	}
	testkit.Enter(t, testkit.Files{
		"p/scripts/a.lua": counterScript + ` sandbox.on("create", function(ctx) ctx.enqueue { type = "crash" } end)`, "p/tests/a.jsonl": join,
	})
	assert.Contains(t, testkit.Run("", "test p").Stdout, "a.jsonl:1: join: a script failed in the follow-up crash")
}

func TestAPackWhoseTestsDidNotRunIsNoPass(t *testing.T) {
	const join = `{"type":"join","actor":"ada"}`
	testkit.Enter(t, testkit.Files{
		"good/tests/a.jsonl": join, "broken/tests/a.jsonl": join, "broken/items/a.toml": "[x]", "misnamed/tests/a.json": join,
		"empty/tests/a.jsonl": "# nothing yet", "none/pack.toml": "",
	})
	for packs, want := range map[string]string{
		"broken":        "FAIL  broken (its tests did not run)\n1 error kept tests from running\nno tests ran\n",
		"good broken":   "1 passed, 0 failed, 1 pack not tested\n",
		"misnamed good": "1 passed, 0 failed, 1 pack not tested\n",
		"empty":         "the test has no requests\n0 passed, 1 failed\n",
	} {
		got := testkit.Run("", "test "+packs)
		assert.Equal(t, 1, got.Status, packs)
		assert.True(t, strings.HasSuffix(got.Stdout, want), got.Stdout)
	}
	assert.NotContains(t, testkit.Run("", "test none").OK(t), "passed")
	testkit.Run("", "test --json good none").Prints(t, `{"no_tests":["none"],"not_run":[]}`)
}

func TestCoverage(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"p/pack.toml": `depends = ["base"]`,
		"p/scripts/a.lua": `sandbox.request("sign", function(_, req)
  if req.n < 0 then
    print("below")

    return -1
  end
  return 1 -- a comment
end)`,
		"p/lib/unused.lua": "return 1",
		"p/tests/a.jsonl":  `{"type":"join","actor":"ada"}{"type":"sign","n":2,"repeat":3}`,
	})
	assert.Contains(t, testkit.Run("", "test p --lcov lcov.info").OK(t),
		"0%    p/lib/unused.lua (not run: 1)\n60%   p/scripts/a.lua (not run: 3-5)\nthe tests ran 3 of 6 lines of Lua (50%)\n")
	assert.Equal(t, "TN:\nSF:p/lib/unused.lua\nDA:1,0\nLF:1\nLH:0\nend_of_record\n"+
		"TN:\nSF:p/scripts/a.lua\nDA:1,1\nDA:2,3\nDA:3,0\nDA:5,0\nDA:7,3\nLF:5\nLH:3\nend_of_record\n", testkit.ReadFile(t, "lcov.info"))
	testkit.Run("", "test p --cover --json").Prints(t, `{"coverage":[{"missed":[1]},{"file":"p/scripts/a.lua","lines":5,"reached":3,"missed":[3,5]}]}`)
}
