package cli_test

import (
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

const gemsThings = "items: gem (4); mobs: imp (1); effects: glow (1); packs' data and timers: gems (1)\n"

// enterGems leaves a save in which a pack has an item, a mob, an effect and data, and returns its bytes.
func enterGems(t *testing.T) string {
	t.Helper()
	testkit.Enter(t, testkit.Files{"plain/pack.toml": "", "gems/pack.toml": `version = "1"`, "gems/scripts/a.lua": `
		sandbox.item("gem", { kind = "material" })
		sandbox.effect("glow", { add = { speed = 1 } })
		sandbox.mob("imp", { max_hp = 1, attack = 0, defense = 0, speed = 0, reach = 0 })
		sandbox.request("dig", { help = "Dig \27", operator = true, fields = { n = { type = "integer", min = 1 } }, handle = function(ctx, req)
			ctx.data.dug = req.n ctx.give("ada", "gem", req.n) ctx.add_effect("ada", "glow", 9) ctx.spawn("imp", { 5, 5 }) ctx.drop({ 2, 0 }, "gem")
		end })
		sandbox.request("wave", function() end)`})
	testkit.Run(`{"type":"join","actor":"ada"}{"type":"dig","n":3}`, "run --strict --pack gems --pack plain --save s.json -").OK(t)
	return testkit.ReadFile(t, "s.json")
}

func TestASaveMovesToOtherPacksAndBack(t *testing.T) {
	before := enterGems(t)
	away := testkit.Run("", "run --save s.json --pack plain")
	away.OK(t)
	assert.Regexp(t, `^s.json: warning: .*kept, inert.*--purge-unknown`, away.Stderr)
	assert.Contains(t, away.Stderr, gemsThings)
	assert.NotContains(t, testkit.ReadFile(t, "s.json"), "sandbox.item")
	back := testkit.Run("", "run --save s.json --pack gems --pack plain")
	back.OK(t)
	assert.Empty(t, back.Stderr)
	assert.Equal(t, before, testkit.ReadFile(t, "s.json"))

	testkit.Run("", "run --save s.json").Refused(t, "name a batch")
	testkit.Run("", "run --purge-unknown").Refused(t, "name a batch")
	testkit.Run("", "run --save typo.json --purge-unknown").Refused(t, "no such save")
	assert.NoFileExists(t, "typo.json")
}

func TestPurgeUnknownDropsAndSaysWhat(t *testing.T) {
	enterGems(t)
	purged := testkit.Run("", "run --save s.json --pack plain --purge-unknown")
	purged.OK(t)
	assert.Equal(t, "s.json: warning: the packs named replace all of the save's, which leaves out: gems\n"+
		"s.json: dropped what no loaded pack defines: "+gemsThings, purged.Stderr)
	assert.Empty(t, testkit.Run("", "run --save s.json --purge-unknown").Stderr)
	testkit.Run("", "show --json s.json --pack gems").Prints(t, `{"ground":[],"mobs":[],"players":[{"effects":[]}]}`)
}

func TestAFailingMigrationOrCreateHookWritesNoSave(t *testing.T) {
	before := enterGems(t)
	testkit.Write(t, testkit.Files{
		"gems/pack.toml":     `version = "2"`,
		"gems/scripts/b.lua": "sandbox.migrate('2', function(ctx)\nctx.data.dug = 0\nerror('too old')\nend)",
		"bad/scripts/a.lua":  "sandbox.on('create', function()\nerror('no land')\nend)", "bad/tests/world.toml": "map = '.'",
	})
	testkit.Run("", "run --save s.json --pack gems").Refused(t, "b.lua:3: ", "too old")
	assert.Equal(t, before, testkit.ReadFile(t, "s.json"))

	testkit.Run("", "run --save new.json --pack bad -").Refused(t, "a.lua:2: no land")
	assert.NoFileExists(t, "new.json")
	for _, command := range []string{"check", "test"} {
		got := testkit.Run("", command+" bad")
		assert.Equal(t, 1, got.Status)
		assert.Equal(t, 1, strings.Count(got.Stdout, "a.lua:2: no land"), got.Stdout)
	}
}

func TestProfileGoesToStandardError(t *testing.T) {
	enterGems(t)
	const batch = `{"type":"wave","repeat":1200}`
	got := testkit.Run(batch, "run -q --profile --world s.json -")
	assert.NotContains(t, got.OK(t), "calls")
	assert.Regexp(t, `(?s)^pack +hook +calls +steps +memory.*\ngems +wave: handle +1,200 `, got.Stderr)

	got = testkit.Run(batch, "run -q --json --profile --world s.json -")
	got.Prints(t, `{"requests":1200}`)
	assert.IsType(t, engine.Table{}, testkit.Object(t, got.Stderr).Field("profile"))
	assert.Contains(t, got.Stderr, `{"pack":"gems","hook":"wave: handle","calls":1200,`)
}

func TestShowDrawsPiles(t *testing.T) {
	enterGems(t)
	assert.Regexp(t, `(?s)^@\._\.\n.*_ dropped items`, testkit.Run("", "show s.json --area 0,0,4,1").OK(t))
	testkit.Run("", "show s.json --json").Prints(t, `{"ground":[{"at":[2,0],"stacks":[{"item":"gem","count":1}]}]}`)
	testkit.Run("", "show s.json --json --area 0,0,2,2").Prints(t, `{"ground":[]}`)
	picture, err := png.Decode(strings.NewReader(testkit.Run("", "show s.json --area 1,0,2,1 --png -").OK(t)))
	require.NoError(t, err)
	assert.NotEqual(t, picture.At(10, 10), picture.At(30, 10))
}

func TestRequestsListsThoseOfPacks(t *testing.T) {
	enterGems(t)
	text := testkit.Run("", "requests --save s.json").OK(t)
	assert.Contains(t, text, "dig (from gems, operator): Dig \\x1b\n    n: integer from 1\n")
	assert.Contains(t, text, "wave (from gems)\n    any fields\n")
	assert.Contains(t, testkit.Run("", "requests --json --pack gems").OK(t), `"operator":true,"fields":[{"name":"n","type":"integer","optional":false,"min":1}]`)
	assert.Contains(t, testkit.Run("", "check gems").OK(t), "1 effect, 2 request types in gems")
}

func TestRequestsDescribesEachBuiltInOneAsTheParserReadsIt(t *testing.T) {
	var listed struct {
		Requests []struct {
			Type, Help string
			Fields     []struct {
				Name, Type string
				Optional   bool
			}
		}
	}
	testkit.Enter(t, testkit.Files{"plain/pack.toml": ""})
	require.NoError(t, json.Unmarshal([]byte(testkit.Run("", "requests --json --pack plain").OK(t)), &listed, json.MatchCaseInsensitiveNames(true)))
	rules, err := engine.NewGameRules(engine.Content{})
	require.NoError(t, err)
	require.Len(t, listed.Requests, len(rules.RequestTypes()))
	one := engine.Number(1)
	samples := map[string]engine.Value{
		"string": engine.String("a"), "integer": one, "duration": one, "number": engine.Number(1.5), "position": engine.NewList(one, one),
		"list": engine.NewList(), "object": engine.Table{}.With("item", engine.String("a")),
	}
	for _, request := range listed.Requests {
		assert.NotEmpty(t, request.Help, request.Type)
		full, names := engine.Table{}.With("type", engine.String(request.Type)), []string{"type"}
		for _, field := range request.Fields {
			full, names = full.With(field.Name, samples[field.Type]), append(names, field.Name)
		}
		_, err := rules.RequestFromTable(full)
		require.NoError(t, err)
		for _, field := range request.Fields {
			_, err := rules.RequestFromTable(full.With(field.Name, nil))
			assert.Equal(t, field.Optional, err == nil, "%s without %s", request.Type, field.Name)
		}
		_, err = rules.RequestFromTable(full.With("zzzzzzzz", one))
		require.Error(t, err)
		assert.ElementsMatch(t, names, strings.Split(regexp.MustCompile(`one of: (.*)\)`).FindStringSubmatch(err.Error())[1], ", "))
	}
}
