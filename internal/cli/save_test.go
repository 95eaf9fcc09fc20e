package cli_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/cli"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// furnished puts an item, a mob and a Lua effect of every standing into the yard.
const furnished = `{"type":"join","actor":"ada","weapon":"sword","inventory":[{"item":"wood","count":16},{"item":"crate","slots":[{"item":"apple"}]}]}
{"type":"spawn","mob":"zombie","id":"z","at":[3,3]}
{"type":"add_effect","target":"ada","effect":"increase_damage","duration":"permanent"}
`

func TestOnlyForceReplacesASave(t *testing.T) {
	before := enterSaved(t, joinAda+tick)
	testkit.Run(joinAda, "run --save save.json"+yard+"-").Refused(t, "--force")
	testkit.Run("", "run --save ./cases/pause.jsonl --force"+yard+"cases/pause.jsonl").Refused(t, "is a batch of this run")
	testkit.Run("", "run --save yard.toml --force"+yard+"-").Refused(t, "yard.toml: this is not a save")
	testkit.Run(tick, "run -q --json --world save.json --save copy.json -").Prints(t, `{"tick":2}`)
	assert.Equal(t, before, testkit.ReadFile(t, "save.json"))

	testkit.Run(tick, "run -q --json --world ./save.json --save save.json -").Prints(t, `{"tick":2}`)
	testkit.Run(joinAda, "run -q --json --force --save save.json"+yard+"-").Prints(t, `{"tick":0,"ok":1}`)
}

func TestAnUnwritableSaveStopsTheRunBeforeItStarts(t *testing.T) {
	enterSaved(t, joinAda)
	require.NoError(t, os.Chmod("save.json", 0o444))
	for _, name := range []string{"save.json", "pack", "nowhere/save.json"} {
		got := testkit.Run(tick, "run --save "+name+" -")
		got.Refused(t, "cannot write "+name)
		assert.Empty(t, got.Stdout)
	}
}

func TestSplitRunsEqualWholeOnes(t *testing.T) {
	start := enterSaved(t, "")
	s, _, err := launch.Open(launch.Options{World: "save.json"})
	require.NoError(t, err)
	lineNumbers := regexp.MustCompile(`"line":\d+`)
	play := func(save string, lines []string) string {
		return lineNumbers.ReplaceAllString(testkit.Run(strings.Join(lines, "\n"), "run --json --save "+save+" -").OK(t), "")
	}
	for seed := range uint64(6) {
		world, generator := s.World, randomplay.New(seed)
		var lines []string
		for range 300 {
			request := generator.Request(world)
			world = world.Submit(engine.Origin{}, request, func(engine.Result) {})
			lines = append(lines, engine.RequestTable(request).String())
		}
		testkit.Write(t, testkit.Files{"whole.json": start, "split.json": start})
		want, got := play("whole.json", lines), ""
		for cuts := rand.New(rand.NewPCG(seed, 0)); len(lines) > 0; {
			n := min(cuts.IntN(60), len(lines))
			got, lines = got+play("split.json", lines[:n]), lines[n:]
		}
		assert.Equal(t, want, got, "seed %d", seed)
		assert.Equal(t, testkit.ReadFile(t, "whole.json"), testkit.ReadFile(t, "split.json"), "seed %d", seed)
	}
}

func TestASaveOpensAloneInAnyForm(t *testing.T) {
	saved := enterSaved(t, furnished)
	require.NoError(t, os.RemoveAll("pack"))
	var indented bytes.Buffer
	require.NoError(t, json.Indent(&indented, []byte(saved), "", "\t"))
	sorted := testkit.Object(t, saved).String()
	for _, text := range []string{
		saved, indented.String(), sorted, "\ufeff" + saved, strings.ReplaceAll(saved, "\n", "\r\n"),
		testkit.UTF16(indented.String(), binary.LittleEndian), strings.NewReplacer(`"hp":20`, `"hp":20.0`, `"format": 1`, `"format": 1.0`).Replace(saved),
	} {
		testkit.Write(t, testkit.Files{"save.json": text})
		testkit.Run(`{"type":"inspect","target":"ada"}`, "run --json --save save.json -").Prints(t, `{"output":{"stats":{"attack":7}}}`)
		assert.Equal(t, saved, testkit.ReadFile(t, "save.json"))
	}
}

func TestABadSaveIsRefusedAndLeftAlone(t *testing.T) {
	saved := enterSaved(t, furnished)
	unchecked := regexp.MustCompile(`[0-9a-f]{64}`).ReplaceAllString(saved, "none")
	edit := func(text, from, to string) string { return strings.Replace(text, from, to, 1) }
	for _, c := range []struct{ text, want string }{
		{"", "the file is empty"},
		{saved[:200], "damaged on line 4, at byte 200"},
		{saved + "}", "damaged"},
		{tick, "not a save"},
		{"width = 3", "not a save"},
		{`{"format":1}`, "is missing"},
		{`{"format":1,"checksum":"none","world":{},"packs":[]}`, "no packs"},
		{`{"format":999,"shiny":[]}`, "format 999"},
		{edit(saved, `"hp":20`, `"hp":19`), "checksum"},
		{edit(saved, "damage = 6", "damage = 9"), "checksum"},
		{edit(saved, `"world"`, `"wirld"`), "/wirld is an unknown field"},
		{edit(saved, `"world"`, `"packs"`), "/packs: duplicate"},
		{edit(unchecked, `"name":"conformance"}`, `"name":3}`), "/packs/0/name has the wrong type"},
		{edit(unchecked, `"at":[3,3]`, `"at":[3,33]`), "outside the map"},
	} {
		testkit.Write(t, testkit.Files{"save.json": c.text})
		for _, command := range []string{"run -", "stats", "show", "check"} {
			testkit.Run(tick, command+" --save save.json").Refused(t, "save.json: ", c.want)
		}
		assert.Equal(t, c.text, testkit.ReadFile(t, "save.json"))
	}
}

func TestWaitingRequestsAreKept(t *testing.T) {
	saved := enterSaved(t, tick+`{"type":"leave","actor":"bob"}`)
	assert.Contains(t, testkit.Run("", "run --world save.json -").OK(t), "2 requests still waiting: the world is paused")
	waited := []string{`{"line":0,"type":"tick"}`, `{"line":0,"type":"leave"}`}
	testkit.Run(joinAda, "run --json --world save.json -").Prints(t, append([]string{`{"line":1}`}, waited...)...)
	assert.Contains(t, testkit.Run(joinAda, "run --strict --world save.json -").Stderr, "save.json: a request that waited here: leave")

	testkit.Run("\n\n"+tick+"\n"+`{"type":"leave","actor":"bob"}`, "run --save other.json"+yard+"-").OK(t)
	assert.Equal(t, saved, testkit.ReadFile(t, "other.json"), "line numbers are no part of the state")

	testkit.Write(t, testkit.Files{"restless/pack.toml": "[settings]\npause_when_empty = false"})
	testkit.Run("", "run --json --world save.json --pack pack --pack restless -").Prints(t, waited...)
}

func TestOtherRulesLoseNothing(t *testing.T) {
	saved := enterSaved(t, furnished)
	testkit.Write(t, testkit.Files{"bare/items/wood.toml": "[wood]\nkind = 'placeable'\nmax_stack = 4"})
	moved := testkit.Run("", "run --save save.json --pack bare -")
	moved.OK(t)
	for _, part := range []string{"save.json: warning: ", "apple (1)", "sword (2)", "zombie (1)", "increase_damage (1)"} {
		assert.Contains(t, moved.Stderr, part)
	}
	testkit.Run("", "stats --json save.json").Prints(t, `{"players":{"ada":{"items":{"wood":16,"apple":1,"sword":1}}}}`)
	assert.Contains(t, testkit.Run("", "show save.json").OK(t), "...z.....S..\n")
	testkit.Run(tick, "run --strict --world save.json -").OK(t)

	assert.Regexp(t, "^[^\n]* leaves out: bare\n$", testkit.Run("", "run --save save.json --pack pack -").Stderr)
	assert.Equal(t, saved, testkit.ReadFile(t, "save.json"))
}

func TestSeed(t *testing.T) {
	testkit.EnterYard(t, nil)
	hash := func(flags string) string { return testkit.Run(inspect, "run --json"+yard+flags+" -").OK(t) }
	assert.Equal(t, hash(""), hash("--seed 1"))
	assert.NotEqual(t, hash("--seed 9007199254740992"), hash("--seed 9007199254740993"))
	assert.Equal(t, hash("--seed -1"), hash("--seed 18446744073709551615 --save save.json"))
	resumed := testkit.Run(inspect, "run --json --save save.json --seed 5 -")
	assert.Equal(t, hash("--seed -1"), resumed.Stdout)
	assert.Contains(t, resumed.Stderr, "--seed is ignored")
}

// hookedInput calls a function when a run reads it, and is empty.
type hookedInput func()

func (h hookedInput) Read([]byte) (int, error) {
	h()
	return 0, io.EOF
}

func TestARunIsKeptIfItsSaveCannotBeReplaced(t *testing.T) {
	before := enterSaved(t, joinAda)
	protect := hookedInput(func() { assert.NoError(t, os.Chmod("save.json", 0o444)) })
	var stderr strings.Builder
	status := cli.Run(strings.Fields("run --world save.json --save save.json -"), io.MultiReader(strings.NewReader(tick), protect), io.Discard, &stderr)
	assert.Equal(t, 2, status)
	assert.Equal(t, before, testkit.ReadFile(t, "save.json"))

	spare := regexp.MustCompile(`saved to (save\.json\S+) instead`).FindStringSubmatch(stderr.String())
	require.NotNil(t, spare, stderr.String())
	testkit.Run(tick, "run -q --json --world "+spare[1]+" -").Prints(t, `{"tick":2}`)
}
