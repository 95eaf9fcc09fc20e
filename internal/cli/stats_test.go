package cli_test

import (
	"cmp"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

const runInYard = "run --pack pack --world yard.toml "

func TestStats(t *testing.T) {
	enterSaved(t, furnished+`{"type":"join","actor":"bob","name":"Bob"}{"type":"leave","actor":"bob"}`)
	assert.Equal(t, `          wood  sword  apple  crate  total
ada         16      1      1      1     19
bob          -      -      -      -      -
(chests)    10      1      -      -     11
total       26      2      1      1     30

ada
      1  apple
      1  crate
      1  sword
     16  wood
  mobs within 10: 1 zombie

bob (Bob) (has left)
  holds nothing

Chest near at [0, 2]: 1 sword, 10 wood

Materials: crate, stone, wood
Craftables: crate, pickaxe, stick, wood
`, testkit.Run("", "stats save.json").OK(t))
	for flags, want := range map[string]string{
		"":             `{"players":{"ada":{"items":{"wood":16},"mobs_nearby":{"zombie":1}},"bob":{"online":false,"items":{}}},"materials":["crate","stone","wood"]}`,
		"--radius 2.8": `{"players":{"ada":{"mobs_nearby":{"zombie":null}}}}`,
		"--player bob": `{"players":{"ada":null,"bob":{}}}`,
	} {
		testkit.Run("", "stats --json --save save.json "+flags).Prints(t, want)
	}
}

func TestTheTableOfHoldingsFitsATerminal(t *testing.T) {
	testkit.EnterYard(t, testkit.Files{"pack/scripts/gems.lua": `for i = 1, 40 do sandbox.item("gem_of_kind_" .. i, { kind = "material" }) end`})
	for _, players := range []int{2, 200} {
		var batch strings.Builder
		for i := range players {
			var stacks []string
			for kind := range 15 {
				stacks = append(stacks, fmt.Sprintf(`{"item":"gem_of_kind_%d"}`, (i+kind)%40+1))
			}
			fmt.Fprintf(&batch, `{"type":"join","actor":"名%s%d","inventory":[%s]}`, strings.Repeat("x", i%30), i, strings.Join(stacks, ","))
		}
		table := strings.Split(strings.Split(testkit.Run(batch.String(), runInYard+"--quiet --stats -").OK(t), "\n\n")[1], "\n")
		for _, line := range table {
			assert.Equal(t, uniseg.StringWidth(table[0]), uniseg.StringWidth(line), line)
			assert.LessOrEqual(t, uniseg.StringWidth(line), 80)
		}
		assert.Regexp(t, fmt.Sprintf(`^total .* %s$`, map[int]string{2: "41", 200: "3,011"}[players]), table[len(table)-1])
	}
}

func TestItemRanksItsHolders(t *testing.T) {
	testkit.EnterYard(t, testkit.Files{"pack/scripts/tags.lua": `sandbox.item("ruby", { kind = "material", tags = { "gem" } })`})
	batch := `{"type":"join","actor":"ada","cursor":{"item":"wood","count":4},"inventory":[{"item":"ruby"}]} {"type":"drop","actor":"ada"}
		{"type":"join","actor":"bob","inventory":[{"item":"crate","slots":[{"item":"wood","count":6}]}]} {"type":"leave","actor":"bob"}`
	assert.Contains(t, testkit.Run(batch, runInYard+"--quiet --item wood --item #gem -").OK(t), `
ruby: 1 in all
        1  100%  player ada
wood: 20 in all
       10   50%  chest near at [0, 2]
        6   30%  player bob
        4   20%  on the ground
`)
	testkit.Run(batch, runInYard+"--item #gme -").Refused(t, `did you mean "#gem"`)
}

func TestCSVKeepsNamesAsText(t *testing.T) {
	testkit.EnterYard(t, nil)
	want := map[string]string{"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@a": "'@a", "007": "'007", "TRUE": "'TRUE", "'a": "''a", `a,"b"`: `a,"b"`, "zoë": "zoë"}
	var batch strings.Builder
	for name := range want {
		fmt.Fprintf(&batch, `{"type":"join","actor":%q,"cursor":{"item":"apple"}}`, name)
	}
	outcome := testkit.Run(batch.String(), runInYard+"--csv --flows --item apple -")
	rows, err := csv.NewReader(strings.NewReader(outcome.OK(t))).ReadAll()
	require.NoError(t, err)
	wantRows := [][]string{{"tick", "kind", "holder", "item", "count"}}
	for _, cell := range want {
		wantRows = append(wantRows, []string{"0", "player", cell, "apple", "1"})
	}
	assert.ElementsMatch(t, wantRows, rows)
	assert.Regexp(t, `apple +join +- +9`, outcome.Stderr)
}

const orchard = `
sandbox.request("fall", function(ctx) ctx.drop({ 5, 5 }, "apple", 1) end)
sandbox.on("tick", function(ctx) ctx.enqueue({ type = "fall" }) end)
sandbox.request("wait", function(ctx) ctx.enqueue({ type = "tick" }) end)`

func TestSamplesComeAfterTheFollowUpsOfEveryNthTick(t *testing.T) {
	testkit.EnterYard(t, testkit.Files{"pack/scripts/orchard.lua": orchard})
	const join = `{"type":"join","actor":"ada"}`
	for batch, want := range map[string]string{
		join + `{"type":"tick","repeat":5}`:                    "2:2 4:4 5:5",
		join + `{"type":"tick","repeat":4} {"type":"inspect"}`: "2:2 4:4",
		join + `{"type":"wait","repeat":3}`:                    "2:2 3:3",
		`{"type":"tick","repeat":5}` + join:                    "2:0 4:0 5:5", // ticks that waited come before their follow-ups
	} {
		var got []string
		for _, row := range testkit.Run(batch, runInYard+"--quiet --json --every 2 --item apple -").Objects(t) {
			if totals, isSample := row.Field("totals").(engine.Table); isSample {
				got = append(got, fmt.Sprintf("%v:%v", row.Field("tick"), cmp.Or(totals.Field("apple"), engine.Value(engine.Number(0)))))
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), batch)
	}
	assert.Equal(t, "tick,kind,holder,item,count\n2,ground,,apple,2\n3,ground,,apple,3\n",
		testkit.Run(join+`{"type":"tick","repeat":3}`, runInYard+"--csv --every 2 --item apple -").OK(t))
	testkit.Run("", "stats --pack pack --every 2 yard.toml").Refused(t, "a save has no history")
}

func TestFlowsNameThePackAndCountEachRequestNet(t *testing.T) {
	testkit.EnterYard(t, testkit.Files{
		"bank/pack.toml": `depends = ["conformance"]`,
		"bank/scripts/main.lua": `
			sandbox.export("pay", function(ctx, to, count) ctx.give(to, "stick", count) end)
			sandbox.on("tick", function(ctx) ctx.give("ada", "stick", 1); error("undone") end)`,
		"shop/pack.toml": `depends = ["bank"]`,
		"shop/scripts/main.lua": `
			sandbox.on("mine", function(ctx, req) ctx.give(req.actor, "stone", 2); ctx.call("bank:pay", req.actor, 5) end)
			sandbox.request("hand_over", function(ctx) ctx.take("ada", "stick", 3); ctx.call("bank:pay", "near", 3) end)
			sandbox.request("fee", function(ctx) ctx.take("ada", "stick", 2); ctx.call("bank:pay", "near", 1) end)`,
	})
	batch := `{"type":"join","actor":"ada"} {"type":"mine","actor":"ada","at":[1,0]} {"type":"tick"} {"type":"hand_over"} {"type":"fee"}`
	got := testkit.Run(batch, runInYard+"--pack bank --pack shop --quiet --json --flows -").Objects(t)[1]
	assert.JSONEq(t, `[
		{"item":"stick","cause":"fee","pack":"shop","made":0,"destroyed":1},
		{"item":"stick","cause":"mine","pack":"bank","made":5,"destroyed":0},
		{"item":"stone","cause":"mine","made":1,"destroyed":0},
		{"item":"stone","cause":"mine","pack":"shop","made":2,"destroyed":0}]`, fmt.Sprint(got.Field("flows")))
}

func TestMetricsOnlyReadAndFailAlone(t *testing.T) {
	testkit.EnterYard(t, testkit.Files{"pack/scripts/metrics.lua": `sandbox.metric("ticks", function(ctx) return ctx.tick / 2 end)
		sandbox.metric("score", function() return { ada = 3, bob = 4, bank = 5 } end)
		sandbox.metric("writes", function(ctx) ctx.data.seen = true; return 1 end)
		sandbox.metric("words", function() return { ada = "many" } end)
		sandbox.metric("spins", function() while true do end end)
		sandbox.metric("nan", function() return 0 / 0 end)`})
	batch := `{"type":"join","actor":"ada"} {"type":"join","actor":"bob"} {"type":"leave","actor":"bob"} {"type":"tick"}`
	outcome := testkit.Run(batch, runInYard+"--quiet --json --stats -")
	outcome.Prints(t, `{}`, `{"players":{"ada":{"metrics":{"conformance:score":3}},"bob":{"metrics":{"conformance:score":4}}}}`)
	assert.JSONEq(t, `{"conformance:ticks":0.5}`, fmt.Sprint(outcome.Objects(t)[1].Field("metrics")))
	for line, name := range map[int]string{3: "writes", 4: "words", 5: "spins", 6: "nan"} {
		assert.Regexp(t, fmt.Sprintf(`the metric conformance:%s failed: .*metrics.lua:%d`, name, line), outcome.Stderr)
	}
}

func TestTheChartIsSVGWithBoundedPointsAndNamesAsText(t *testing.T) {
	testkit.EnterYard(t, testkit.Files{"pack/scripts/orchard.lua": orchard})
	const join = `{"type":"join","actor":"<b>&","cursor":{"item":"apple"}}`
	draw := func(batch, flags string) (texts []string, size int) {
		testkit.Run(batch, runInYard+"--quiet --chart chart.svg "+flags+" -").OK(t)
		var svg struct {
			Texts []string `xml:"text"`
		}
		text := testkit.ReadFile(t, "chart.svg")
		require.NoError(t, xml.Unmarshal([]byte(text), &svg))
		return svg.Texts, len(text)
	}
	texts, size := draw(join+`{"type":"tick","repeat":400}`, "--item apple")
	assert.Subset(t, texts, []string{"apple", "player <b>&", "on the ground", "400"})
	_, longer := draw(join+`{"type":"tick","repeat":3000}`, "--item apple --every 1 --csv")
	assert.Less(t, longer, 2*size)
	texts, _ = draw(join, "")
	assert.Subset(t, texts, []string{"apple", "wood", "sword"})
	texts, _ = draw(join, "--item stick")
	assert.Contains(t, texts, "nothing is held")
	testkit.Run(join, runInYard+"--chart missing/chart.svg -").Refused(t, "cannot write missing/chart.svg")
}

// BenchmarkSurvey takes turns at plain runs of "mixed" and at runs that follow its items.
func BenchmarkSurvey(b *testing.B) {
	enterWorkload(b, "mixed", 1_000_000)
	timed := func(flags string) float64 {
		started := time.Now()
		testkit.Run("", runWorkload+" "+flags).OK(b)
		return time.Since(started).Seconds()
	}
	for b.Loop() {
		ratios := map[string][]float64{}
		for range 5 {
			plain := timed("")
			for _, flags := range []string{"--flows", "--every=100"} {
				ratios[flags] = append(ratios[flags], timed(flags)/plain)
			}
		}
		for flags, rounds := range ratios {
			b.ReportMetric(slices.Sorted(slices.Values(rounds))[len(rounds)/2], flags+"/plain")
		}
	}
}
