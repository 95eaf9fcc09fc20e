package engine_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

// busyYard has something in every part of a save.
func busyYard(t testing.TB) engine.WorldState {
	return play(t, yard(`{"strict_movement":true}`), `
		"type":"join","actor":"bo"
		"type":"join","actor":"ada","weapon":"sword","cursor":{"item":"ring"},"inventory":[{"item":"wood","count":16},{"item":"crate","slots":[null,null,{"item":"gem"}]}]
		"type":"leave","actor":"bo"
		"type":"enchant","target":"ada","effect":"fury"
		"type":"add_effect","target":"ada","effect":"might","duration":2
		"type":"add_effect","target":"z","effect":"regen","value":-0.75,"duration":"permanent"
		"type":"tick"
		"type":"move","actor":"ada","at":[0,0.5]`)
}

func TestUnknownThingsAreKeptInertAndWorkAgain(t *testing.T) {
	w := reloaded(busyYard(t), must(engine.NewGameRules(engine.Content{})))
	assert.Equal(t, engine.Unknown{
		Items:   counts{"crate": 2, "gem": 31, "ring": 1, "sword": 1, "wood": 29},
		Mobs:    counts{"zombie": 1},
		Effects: counts{"fury": 1, "might": 1, "regen": 1},
		Packs:   counts{},
	}, w.Unknown())
	assert.Equal(t, saved(busyYard(t)), saved(w))
	w = play(t, w, `
		"type":"tick"
		"type":"tick"
		"type":"inspect","target":"ada" ~ "attack":1,
		"type":"hit","actor":"ada","target":"z" => unknown_mob
		"type":"place","actor":"ada","at":[0,1] => wrong_kind
		"type":"store","actor":"ada","container":"box" => unknown_item
		"type":"mine","actor":"ada","at":[3,0]`)
	w = reloaded(w, rules)
	assert.True(t, w.Unknown().IsEmpty())
	assert.Equal(t, 31, found(w.Player("ada")).ItemCounts()["gem"])
	play(t, w, `
		"type":"hit","actor":"ada","target":"z" ~ "amount":6
		"type":"tick" ~ effect_expired
		"type":"inspect","target":"z" ~ "hp":3`)
}

func shrunkenRules() *engine.GameRules {
	c := content()
	c.Items[0].MaxStack, c.Items[2].Capacity = engine.Some(4), 1
	return must(engine.NewGameRules(c))
}

func TestLoweredSizesDropNothing(t *testing.T) {
	play(t, reloaded(busyYard(t), shrunkenRules()), `
		"type":"mine","actor":"ada","at":[2,1]
		"type":"store","actor":"ada","container":"box" => no_room
		"type":"store","actor":"ada","container":"inventory","index":1
		"type":"place","actor":"ada","at":[0,1],"id":"old"
		"type":"loot","actor":"ada","container":"old","index":2 ~ gem
		"type":"store","actor":"ada","container":"old","index":2 => bad_slot
		"type":"store","actor":"ada","container":"inventory","index":0
		"type":"store","actor":"ada","container":"old" ~ "amount":16`)
}

func TestPlayUnderOtherRulesSurvivesSaves(t *testing.T) {
	shuffled := content()
	for i, id := range []string{"crate", "sword", "wood", "ring", "gem", "potion", "mail"} {
		shuffled.Items[i].ID = id
	}
	shuffled.Recipes, shuffled.Mobs = nil, shuffled.Mobs[:1]
	others := []*engine.GameRules{rules, must(engine.NewGameRules(shuffled)), shrunkenRules(), must(engine.NewGameRules(engine.Content{}))}
	w, generator := busyYard(t), randomplay.New(1)
	for round := range 40 {
		before := census(w, "")
		w = reloaded(w, others[round%len(others)])
		require.Equal(t, before, census(w, ""), "round %d", round)
		w = playAndReload(t, w, generator, 40)
	}
}

// playAndReload plays on, and requires that the state reached comes back from a save as it is.
func playAndReload(t *testing.T, w engine.WorldState, generator *randomplay.Generator, steps int) engine.WorldState {
	t.Helper()
	for range steps {
		w, _ = submit(w, generator.Request(w))
	}
	again, err := engine.LoadWorld(w.Rules(), []byte(saved(w)))
	require.NoError(t, err)
	require.Equal(t, saved(w), saved(again))
	require.Equal(t, w.Hash(), again.Hash())
	return w
}

func TestDamagedSavesAreRefusedWithTheCause(t *testing.T) {
	good := saved(busyYard(t).Enqueue(engine.Tick{}))
	for _, c := range []struct{ old, damaged, cause string }{
		{`"format":1`, `"format":3,"novel":1`, "format 3"},
		{`"format":1,`, ``, "no format number"},
		{`"width":8`, `"width":0`, "width is 0"},
		{`"width":8`, `"width":7`, "rows[3]"},
		{`"tick":1`, `"tick":-1`, "tick is -1"},
		{`"tick":1`, `"tock":1`, "tock"},
		{`"strict_movement":true`, `"strict_movement":1`, "true or false"},
		{`"y":2`, `"y":1`, "out of order"},
		{`"at":[3,0]`, `"at":[4,0]`, "no block"},
		{`"at":[1,0]`, `"at":[2,1]`, "holds wood"},
		{`"id":"z"`, `"id":"box"`, "belongs to a chest"},
		{`"name":"bo"`, `"name":"ada"`, "two players"},
		{`"hp":10`, `"hp":0`, "no die request"},
		{`"count":30`, `"count":0`, "count is 0"},
		{`"ticks":1`, `"ticks":0`, "duration is 0"},
		{`"carry":-750000`, `"carry":-1000000`, "carry"},
		{`{"type":"tick"}`, `{"type":"tock"}`, "queue[0]"},
		{`{"type":"tick"}}]`, `{"type":"die","fields":{"target":"z"}},"cause":"engine","ledger":1}],"ledgers":[[]]`, "follow-up"},
		{`{"type":"tick"}`, `{"type":"tick"},"cause":"script"`, "ledger is wrong"},
	} {
		require.Contains(t, good, c.old)
		_, err := engine.LoadWorld(rules, []byte(strings.Replace(good, c.old, c.damaged, 1)))
		assert.ErrorContains(t, err, c.cause, c.damaged)
	}
	for length := 0; length < len(good); length += 7 {
		_, err := engine.LoadWorld(rules, []byte(good[:length]))
		require.ErrorContains(t, err, "damaged", length)
	}
}

func TestASaveWithAnOverfullChestIsRefused(t *testing.T) {
	crate := `{"item":"crate","count":1,"slots":[` + strings.Repeat(`{"item":"gem","count":1},`, engine.MaxSlots-1) + `null]},`
	crates := strings.Repeat(crate, engine.MaxChestStacks/engine.MaxSlots)
	_, err := engine.LoadWorld(rules, []byte(strings.Replace(saved(yard(`{}`)), `"slots":[`, `"slots":[`+crates, 1)))
	assert.ErrorContains(t, err, "65536")
}

func TestAJoinWithDataFaresTheSameAfterASave(t *testing.T) {
	sparse := engine.Table{}.Set(engine.Number(5), engine.Bool(true))
	for _, data := range []engine.Table{
		sparse, sparse.With("5", engine.Null{}), table(`{"a":[1,{}]}`), table(`{"a":1}`).AsObject(), table(`[]`).With("a", engine.String("\xff")),
		table(`[]`).With("a", engine.Number(1e17)), table(`[]`).With("a", engine.Number(math.NaN())), table(`{}`),
	} {
		w := yard(`{}`).Enqueue(engine.Join{Actor: "ada", Cursor: engine.Some(engine.StackSpec{Item: "gem", Data: engine.Table{}.With("mod", data)})})
		whole, wholeResults := w.ProcessAll()
		split, splitResults := reloaded(w, rules).ProcessAll()
		assert.Equal(t, summary(wholeResults), summary(splitResults), data)
		assert.Equal(t, saved(whole), saved(split), data)
	}
}
