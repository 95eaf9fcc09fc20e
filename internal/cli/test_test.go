package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
)

const counterScript = `sandbox.request("count", function(ctx) ctx.data.n = (ctx.data.n or 0) + 1 return { n = ctx.data.n, width = ctx.width } end)
sandbox.request("crash", function() error("boom") end)
sandbox.request("deny", function(ctx) ctx.refuse("no") end)
sandbox.request("relay", function(ctx, req) ctx.enqueue({ type = req.to }) end)
sandbox.on("tick", function(ctx) if ctx.data.n then error("bad tick") end end)`

func TestTestJudgesEachEntry(t *testing.T) {
	const join = `{"type":"join","actor":"ada"}` + "\n"
	for batch, want := range map[string]string{ // nothing wanted means a pass
		join + `{"type":"count","expect":{"output":{"n":1},"events":[],"follow_ups":[],"line":2}}`:                                                      "",
		join + `{"type":"count","request_id":1}{"type":"count","request_id":1,"expect":{"output":{"n":1}}}{"type":"count","expect":{"output":{"n":2}}}`: "",
		join + `{"type":"count","request_id":1}{"type":"count","request_id":1,"expect":{"output":{"n":2}}}`:                                             "output.n: expected 2, got 1",
		join + `{"type":"deny","expect":{"ok":false,"code":"refused"}}`:                                                                                 "",
		join + `{"type":"relay","to":"deny"}`:                                                        "",
		join + `{"type":"relay","to":"crash","expect":{"follow_ups":[{"code":"script_error"}]}}`:     "",
		join + `{"type":"count"}{"type":"tick","expect":{"events":[{"event":"script_error"}]}}`:      "",
		`{"type":"relay","to":"count","repeat":2,"expect":{"follow_ups":[{"type":"count"}]}}` + join: "",
		`{"type":"count","expect":{"output":{"n":2}}}` + join:                                        "a.jsonl:1: count: output.n: expected 2, got 1\n",
		join + `{"type":"count","repeat":3,"expect":{"output":{"n":1}}}`:                             "a.jsonl:2: count: output.n: expected 1, got 2 (repeat 2 of 3)\n0 passed",
		join + `{"type":"crash"}`:                                                           "a.jsonl:2: crash: ok: expected true, got false\n    script_error: p/scripts/a.lua:2: boom\n      ",
		join + `{"type":"deny","expect":{"code":"refused"}}`:                                `add "ok": false`,
		join + `{"type":"deny"}` + "\n" + `{"type":"deny"}`:                                 "may follow from the first:\np/tests/a.jsonl:3: deny",
		join + `{"type":"relay","to":"crash"}`:                                              "a.jsonl:2: relay: a script failed in the follow-up crash\n    script_error",
		join + `{"type":"count"}{"type":"tick"}`:                                            "tick: a script failed and was passed over\n    script_error: p/scripts/a.lua:5: bad tick",
		join + `{"type":"relay","to":"count","expect":{"follow_ups":[{"output":{"n":5}}]}}`: "follow_ups[0].output.n: expected 5, got 1",
		join + `{"type":"count","expect":[]}`:                                               `a.jsonl:2: "expect" must be an object`,
		join + `{"type":"count","expect":{"ouptut":1}}`:                                     `did you mean "output"?`,
		join + `{"type":"count","expect":{"output":"\u001b"}}` + `{"type":"leave","actor":"ada"}` + "\n" + `{"type":"tick"}`: `a.jsonl:3: tick: never handled, because the world is paused while no player is in it; "join" first`,
	} {
		testkit.Enter(t, testkit.Files{"p/scripts/a.lua": counterScript, "p/tests/a.jsonl": batch})
		got := testkit.Run("", "test p")
		if want == "" {
			assert.True(t, strings.HasSuffix(got.OK(t), "\n1 passed, 0 failed\n"), got.Stdout)
			continue
		}
		assert.Equal(t, 1, got.Status, batch)
		assert.Contains(t, strings.ReplaceAll(got.Stdout, `tests\`, "tests/"), want)
		assert.Empty(t, got.Stderr)
	}
}

func TestTestChoosesFilesPacksAndWorlds(t *testing.T) {
	const firstInNarrowWorld = `{"type":"join","actor":"ada"}{"type":"count","expect":{"output":{"n":1,"width":7}}}`
	testkit.Enter(t, testkit.Files{
		"far/dep/scripts/a.lua": counterScript, "far/dep/tests/fails.jsonl": `{"type":"tick"}`,
		"p/pack.toml": `depends = ["dep"]`, "p/tests/world.toml": "width = 7\nheight = 7",
		"p/tests/a.jsonl": firstInNarrowWorld, "p/tests/sub/b.jsonl": firstInNarrowWorld,
		"p/tests/.#a.jsonl": "{", "p/tests/c.json": "{", "p/tests/README.md": "",
		"veto/scripts/a.lua": `sandbox.before("join", function(ctx) ctx.refuse() end)`, "wide.toml": "width = 9\nheight = 9",
	})
	got := testkit.Run("", "test p --pack far/dep")
	assert.Contains(t, got.OK(t), "2 passed, 0 failed")
	assert.Regexp(t, `^p.tests.c\.json: warning: not run[^\n]*\n$`, got.Stderr)
	assert.Contains(t, testkit.Run("", "test veto").OK(t), "veto has no tests")
	assert.Contains(t, testkit.Run("", "test").OK(t), "base has no tests")
	assert.Contains(t, testkit.Run("", "test p far/dep veto").Stdout, "2 passed, 1 failed")
	assert.Contains(t, testkit.Run("", "test p --pack veto --pack-path far").Stdout, "0 passed, 2 failed")

	got = testkit.Run("", "test --json p --pack-path far --world wide.toml")
	want := `{"ok":false,"failed":2,"tests":[{"failures":[{"line":1,"path":"output.width","expected":7,"got":9}]},{}],"problems":[{"severity":"warning"}]}`
	assert.Nil(t, expect.Within(testkit.Object(t, want), testkit.Object(t, got.Stdout)), got.Stdout)
}

func TestTestAndCheckNameMistakesInTests(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"world/tests/world.toml": "width = 7\nheight = 0",
		"batch/tests/a.jsonl":    `{"type":"join","actor":"a","expect":{"okk":true}}` + "\n" + `{"type":"jion"}`,
	})
	for commandLine, want := range map[string]string{
		"test world": "world.toml:2: ", "check world": "world.toml:2: ", "check batch": `(?s)a.jsonl:1: .*"okk".*a.jsonl:2: .*"jion"`,
	} {
		got := testkit.Run("", commandLine)
		assert.Equal(t, 1, got.Status, commandLine)
		assert.Regexp(t, want, got.Stdout)
	}
	testkit.Run("", "test batch").Refused(t, "a.jsonl:2: ", `"jion"`)
	testkit.Run("", "test nope").Refused(t, "nope: ")
}
