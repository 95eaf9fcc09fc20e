package cli_test

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/cli"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

const (
	yard    = " --pack pack --world yard.toml "
	joinAda = `{"type":"join","actor":"ada"}` + "\n"
	tick    = `{"type":"tick"}` + "\n"
	inspect = `{"type":"inspect"}` + "\n"
)

// enterSaved enters a yard whose save.json is what a batch made of it, and returns that save.
func enterSaved(t *testing.T, batch string) string {
	t.Helper()
	testkit.EnterYard(t, nil)
	testkit.Run(batch, "run"+yard+"--save save.json -").OK(t)
	return testkit.ReadFile(t, "save.json")
}

func TestEveryFormOfABatchGivesTheSameSave(t *testing.T) {
	const join, mine = `{"type":"join","actor":"zoë🙂"}`, `{"type":"mine","actor":"zoë🙂","at":[1,0]}`
	const plain = join + "\n" + mine + "\n" + tick + tick
	want := enterSaved(t, plain)
	for name, text := range map[string]string{
		"array":       "[" + join + ",\n" + mine + "," + tick + "," + tick + "]",
		"one line":    strings.ReplaceAll(plain, "\n", ""),
		"pretty":      strings.NewReplacer("{", "{\n  ", ",", ",\n  ", "}", "\n}").Replace(plain),
		"BOM":         "\ufeff" + plain,
		"UTF-16LE":    testkit.UTF16(strings.ReplaceAll(plain, "\n", "\r\n"), binary.LittleEndian),
		"UTF-16BE":    testkit.UTF16(plain, binary.BigEndian),
		"CRLF":        strings.ReplaceAll(plain, "\n", "\r\n"),
		"comments":    "# {\n" + strings.ReplaceAll(plain, "\n", "\n\n  # \"[\n"),
		"letter case": strings.NewReplacer("type", "TYPE", "mine", "Mine", "actor", "Actor").Replace(plain),
		"repeat":      join + mine + `{"type":"tick","Repeat":2.0,"expect":{"ok":false}}`,
	} {
		testkit.Write(t, testkit.Files{"batch": text})
		for _, source := range []string{"batch", "-"} {
			testkit.Run(text, "run --strict --force --save save.json"+yard+source).OK(t)
			assert.Equal(t, want, testkit.ReadFile(t, "save.json"), "%s from %s", name, source)
		}
	}
}

func TestABrokenBatchLeavesTheSave(t *testing.T) {
	before := enterSaved(t, joinAda)
	for _, c := range []struct{ text, want string }{
		{`{"type":"tick"`, "2: the object that starts here is not closed"},
		{`[{"type":"tick"}`, "2: the array that starts here is not closed"},
		{`{"type":"tick",}`, "2: broken JSON"},
		{`42`, "2: expected an object"},
		{"{\"type\":\"join\",\"actor\":\"\xff\"}", "2: byte 0xFF is not valid UTF-8"},
		{`{"actor":"ada"}`, `2: the field "type" is missing`},
		{`{"type":"tik"}`, `2: unknown request type "tik" (did you mean "tick"?)`},
		{`{"type":"leave","acter":"ada"}`, `2: leave: unknown field "acter" (did you mean "actor"?)`},
		{`{"type":"leave"}`, `2: leave: the field "actor" is missing`},
		{`{"type":"leave","actor":"a","Actor":"b"}`, `2: leave: the field "actor" is repeated`},
		{"{\"type\":\"leave\",\n\n\"actor\":3}", `4: leave: "actor" must be a string, not 3 (in the request that starts at line 2)`},
		{`{"type":"tick","repeat":0}`, `2: "repeat" must be a whole number from 1 to 1000000, not 0`},
		{`{"type":"tick","repeat":1000001}`, `2: "repeat" must be`},
		{`{"type":"tick","repeat":1.5}`, `2: "repeat" must be`},
		{`{"type":"tick","repeat":"3"}`, `2: "repeat" must be`},
		{`{"type":"leave","actor":"` + strings.Repeat("a", 1<<20) + `"}`, "1 MiB"},
		{`{"type":"tick","expect":` + strings.Repeat("[", 64) + strings.Repeat("]", 64) + `}`, "64"},
	} {
		testkit.Write(t, testkit.Files{"b.jsonl": tick + c.text})
		got := testkit.Run("", "run --save save.json b.jsonl")
		got.Refused(t, c.want)
		assert.Regexp(t, `^b\.jsonl:\d: [^\n]+\n$`, got.Stderr)
		assert.Contains(t, got.Stdout, "1  tick", "the results before the fault are printed")
		assert.Equal(t, before, testkit.ReadFile(t, "save.json"))
	}
	testkit.Run("\n{", "run --save new.json"+yard+"-").Refused(t, "<stdin>:2: ")
	assert.NoFileExists(t, "new.json")
}

func TestResultsNameTheirPlace(t *testing.T) {
	testkit.EnterYard(t, testkit.Files{
		"a": `{"type":"spawn","mob":"zombie","id":"z","at":[1,2]}`,
		"b": "\n" + `{"type":"join","actor":"ada","weapon":"sword"}` + "\n{\n" + `"type":"hit","actor":"ada","target":"z","repeat":2}`,
		"c": `{"type":"loot","actor":"ada","container":"near","index":9007199254740993}`,
	})
	testkit.Run(tick, "run --json"+yard+"a b - c").Prints(t,
		`{"file":"b","line":2,"type":"join"}`, `{"file":"a","line":1,"type":"spawn"}`,
		`{"line":3,"events":[{"event":"damage","target":"z","amount":5}]}`, `{"line":3,"type":"hit","follow_up":null}`,
		`{"line":3,"type":"die","follow_up":true}`, `{"file":"<stdin>","line":1}`, `{"file":"c","ok":false,"code":"bad_request"}`)

	missing := testkit.Run("", "run"+yard+"b nope")
	missing.Refused(t, "nope: ")
	assert.Empty(t, missing.Stdout, "no batch runs if one is missing")
}

func TestRunOutput(t *testing.T) {
	testkit.EnterYard(t, nil)
	const (
		batch   = joinAda + `{"type":"mine","actor":"ada","at":[0,0]}`
		lines   = "    1  join        ada joined\n    2  mine        rejected (no_block): [0, 0] is empty\n"
		summary = "2 requests: 1 ok, 1 rejected (1 no_block); the world is at tick 0\n"
		objects = `{"line":1,"type":"join","ok":true}` + "\n" + `{"line":2,"type":"mine","ok":false,"code":"no_block","error":"[0, 0] is empty"}` + "\n"
	)
	for flags, want := range map[string]testkit.Outcome{
		"":            {Stdout: lines + summary},
		"--quiet":     {Stdout: summary},
		"--json":      {Stdout: objects, Stderr: summary},
		"--strict -q": {Status: 1, Stdout: summary, Stderr: "<stdin>:2: mine was rejected (no_block): [0, 0] is empty\n"},
	} {
		assert.Equal(t, want, testkit.Run(batch, "run"+yard+flags+" -"), flags)
	}
	testkit.Run(batch, "run --json --quiet --stats"+yard+"-").Prints(t, `{"requests":2,"codes":{"no_block":1}}`, `{"players":{"ada":{}}}`)
}

func TestRunTellsResultsInWordsAndCountsRepeats(t *testing.T) {
	testkit.EnterYard(t, nil)
	const batch = `{"type":"join","actor":"ada","cursor":{"item":"crate"}}
		{"type":"place","actor":"ada","at":[0,0]}
		{"type":"add_effect","target":"ada","effect":"haste","duration":4}
		{"type":"tick","repeat":6}
		{"type":"tick"}
		{"type":"leave","actor":"bob","repeat":1001}`
	assert.Equal(t, `    1  join        ada joined
    2  place       ada placed crate at [0, 0]; its ID is crate@0,0
    3  add_effect  ada gained haste 1 (4 ticks)
    4  tick        time passed
                   and 2 more times
    4  tick        time passed; ada's haste wore off
    4  tick        time passed
                   and 1 more time
    5  tick        time passed
    6  leave       rejected (unknown_entity): unknown entity "bob"
                   and 1,000 more times
1,011 requests: 10 ok, 1,001 rejected (1,001 unknown_entity); the world is at tick 7
`, testkit.Run(batch, "run"+yard+"-").OK(t))
	assert.Len(t, testkit.Run(batch, "run --json"+yard+"-").Objects(t), 1011, "JSON has every result")
}

func TestRepeatsThatWaitedInASaveAreCounted(t *testing.T) {
	enterSaved(t, tick+tick+tick)
	testkit.Write(t, testkit.Files{"pack/pack.toml": "name = 'conformance'\nsettings.pause_when_empty = false"})
	assert.Equal(t, `    0  tick        time passed
                   and 2 more times
3 requests: 3 ok, 0 rejected; the world is at tick 3
`, testkit.Run("", "run --pack pack --world save.json -").OK(t))
}

func TestTheBuiltInWorldIsNamedAsSuch(t *testing.T) {
	testkit.Enter(t, testkit.Files{"a/pack.toml": "depends = ['base']", "a/mobs/a.toml": "[slime]\nremove = true"})
	testkit.Run("", "run --pack a -").Refused(t, "the built-in worlds/default.toml:", `"slime"`)
}

func TestRunConversesOverPipesAndHoldsItsSave(t *testing.T) {
	enterSaved(t, joinAda)
	stdin, requests := io.Pipe()
	results, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer stdin.Close()
		defer stdout.Close()
		status <- cli.Run(strings.Fields("run --json --save save.json -"), stdin, stdout, io.Discard)
	}()
	answers := bufio.NewScanner(results)
	for range 3 {
		_, err := io.WriteString(requests, tick)
		require.NoError(t, err)
		require.True(t, answers.Scan())
		assert.Contains(t, answers.Text(), `"type":"tick","ok":true`)
	}
	testkit.Run(tick, "run --save save.json -").Refused(t, "another run is using it")
	testkit.Run("", "show --json save.json").Prints(t, `{"tick":0}`)
	require.NoError(t, requests.Close())
	require.Zero(t, <-status)
	testkit.Run(tick, "run --json --quiet --save save.json -").Prints(t, `{"tick":4}`)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestUndeliveredResultsAreNotSaved(t *testing.T) {
	before := enterSaved(t, joinAda)
	var stderr strings.Builder
	assert.Equal(t, 2, cli.Run(strings.Fields("run --save save.json -"), strings.NewReader(tick), fullDisk{}, &stderr))
	assert.Equal(t, "cannot write the output: no space left\n", stderr.String())
	assert.Equal(t, before, testkit.ReadFile(t, "save.json"))
}

func TestAFailingEffectRejectsOnlyItsRequest(t *testing.T) {
	const batch = joinAda + inspect + `{"type":"add_effect","target":"ada","effect":"bad","duration":3}` + inspect
	testkit.EnterYard(t, nil)
	for body, code := range map[string]string{
		`error("no")`: "script_error", `io.open("x")`: "script_error", `os.exit(1)`: "script_error",
		`stats.attack = 0/0`: "script_error", `stats.attack = "x"`: "script_error", `while true do end`: "script_limit",
	} {
		testkit.Write(t, testkit.Files{"pack/effects/bad.lua": "sandbox.effect('bad', { apply = function(stats)\n" + body + "\nend })"})
		got := testkit.Run(batch, "run --json"+yard+"-")
		got.Prints(t, `{}`, `{}`, `{"code":"`+code+`"}`, `{"ok":true}`)
		results := got.Objects(t)
		assert.Equal(t, results[1].String()[len(`{"line":2`):], results[3].String()[len(`{"line":3`):], body)
		if !strings.HasPrefix(body, "stats") {
			assert.Contains(t, got.Stdout, "effects/bad.lua:2", body)
		}
	}
}
