package engine_test

import (
	"encoding/json"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

func TestQueueOrder(t *testing.T) {
	join, leave, tick := engine.Join{Actor: "ada", Weapon: engine.Some("sword")}, engine.Leave{Actor: "ada"}, engine.Tick{}
	hit := engine.Hit{Actor: "ada", Target: "z"}
	heal := engine.AddEffect{Target: "z", Effect: "regen", Duration: 5}
	for name, c := range map[string]struct {
		settings string
		requests []engine.Request
		want     string
		waiting  int
	}{
		"paused":               {`{}`, []engine.Request{tick, tick}, "", 2},
		"pause turned off":     {`{"pause_when_empty":false}`, []engine.Request{tick}, "tick", 0},
		"a join goes first":    {`{}`, []engine.Request{tick, hit, join}, "join tick hit", 0},
		"a bad join":           {`{}`, []engine.Request{tick, engine.Join{Actor: "z"}}, "join:duplicate_id", 1},
		"inspect while paused": {`{}`, []engine.Request{tick, engine.Inspect{}}, "inspect", 1},
		"leaving pauses":       {`{}`, []engine.Request{join, leave, tick}, "join leave", 1},
		"a death waits too":    {`{}`, []engine.Request{join, hit, hit, leave}, "join hit hit leave", 1},
		"pointers and nil":     {`{}`, []engine.Request{&join, &tick, nil, (*engine.Move)(nil)}, "join tick :bad_request :bad_request", 0},
		"the dead do nothing, and die once": {
			`{}`, []engine.Request{join, hit, hit, hit, heal, engine.Move{Actor: "z"}, engine.Die{Target: "z"}, tick},
			"join hit hit hit:dead add_effect:dead move:dead die:dead tick die", 0,
		},
	} {
		w, results := reloaded(enqueue(yard(c.settings), c.requests...), rules).ProcessAll()
		assert.Equal(t, c.want, summary(results), name)
		assert.Equal(t, c.waiting, w.Waiting(), name)
		same, result := w.ProcessNextRequest()
		assert.False(t, result.Handled(), name)
		assert.Equal(t, saved(w), saved(same), name)
	}
}

func TestRequestsThatJSONCannotCarryAreRejectedAlikeAcrossASave(t *testing.T) {
	for _, request := range []engine.Request{
		engine.Move{Actor: "z", At: at(math.NaN(), 0)},
		engine.Hit{Actor: "\xff", Target: "z"},
		engine.AddEffect{Target: "nobody", Effect: "might", Duration: 1, Value: engine.Some(math.Inf(1))},
		engine.Join{Actor: "ada", HP: engine.Some(math.MaxInt)},
	} {
		for _, w := range []engine.WorldState{yard(`{}`), yard(`{"pause_when_empty":false}`)} {
			_, whole := submit(w, request)
			_, split := reloaded(w.Enqueue(request), rules).ProcessAll()
			assert.Equal(t, request.Type()+":bad_request", summary(whole), "%v", request)
			assert.Equal(t, string(must(json.Marshal(whole))), string(must(json.Marshal(split))))
		}
	}
}

func TestAnEmptySlotWithEmptyListsIsStillEmptyAfterASave(t *testing.T) {
	w := yard(`{}`).Enqueue(engine.Join{Actor: "ada", Cursor: engine.Some(engine.StackSpec{Slots: []engine.StackSpec{}})})
	for _, w := range []engine.WorldState{w, reloaded(w, rules)} {
		_, results := w.ProcessAll()
		assert.Equal(t, "join", summary(results))
	}
}

func TestManyRequestsWaitAndDrain(t *testing.T) {
	count := 200_000
	if slowRun() {
		count = 5000
	}
	w := enqueue(yard(`{}`), slices.Repeat([]engine.Request{engine.Tick{}}, count)...)
	handled := 0
	w = w.Submit(engine.Origin{}, engine.Join{Actor: "ada"}, func(engine.Result) { handled++ })
	assert.Equal(t, count+1, handled)
	assert.EqualValues(t, count, w.Ticks())
}

func TestAFullQueueRefusesAllButAJoin(t *testing.T) {
	if slowRun() {
		t.Skip("a million requests take too long")
	}
	w := enqueue(yard(`{}`), slices.Repeat([]engine.Request{engine.Tick{}}, engine.MaxWaiting)...)
	w = play(t, w, `"type":"tick" => queue_full ~ 1000000`)
	assert.Equal(t, engine.MaxWaiting, w.Waiting())
	_, result := w.Enqueue(engine.Join{Actor: "ada"}).ProcessNextRequest()
	assert.True(t, result.OK())
}

// slowRun reports whether the largest inputs should be left out.
func slowRun() bool {
	info, ok := debug.ReadBuildInfo()
	return testing.Short() || (ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}))
}

func TestResultJSON(t *testing.T) {
	w := play(t, yard(`{}`), `
		"type":"join","actor":"ada","weapon":"sword"
		"type":"hit","actor":"ada","target":"z"`)
	_, results := w.EnqueueFrom(engine.Origin{File: "a", Line: 4}, engine.Hit{Actor: "ada", Target: "z"}).
		Enqueue(engine.Mine{Actor: "ada", At: at(7, 4)}).Enqueue(engine.Inspect{At: engine.Some(at(0, 0))}).ProcessAll()
	assert.JSONEq(t, `[
		{"file":"a","line":4,"type":"hit","ok":true,"events":[{"event":"damage","target":"z","amount":5,"by":"ada","cause":"hit","at":[1,0]}]},
		{"line":0,"type":"mine","ok":false,"code":"out_of_reach","error":"[7, 4] is 8.1 away; ada reaches 4"},
		{"line":0,"type":"inspect","ok":true,"output":{"block":null}},
		{"file":"a","line":4,"type":"die","ok":true,"follow_up":true,"events":[{"event":"death","target":"z","by":"ada","cause":"hit","at":[1,0]}]}
	]`, string(must(json.Marshal(results))))
}

func TestCallersCannotChangeWhatTheyPassedOrGot(t *testing.T) {
	inner := []engine.StackSpec{{Item: "ring", Enchantments: []engine.EffectSpec{{Effect: "might"}}}}
	equipment := []string{"ring"}
	queued := yard(`{}`).Enqueue(&engine.Join{
		Actor: "ada", Equipment: engine.Some(equipment), Inventory: engine.Some([]engine.StackSpec{{Item: "crate", Slots: inner}}),
	})
	before := saved(queued)
	w, result := queued.ProcessNextRequest()
	clear(inner[0].Enchantments)
	clear(inner)
	clear(equipment)
	clear(found(result.Request.(engine.Join).Inventory.Get())[0].Slots)
	assert.Equal(t, before, saved(queued))

	w = play(t, w, `"type":"add_effect","target":"ada","effect":"might","duration":9`)
	before = saved(w)
	ada := found(w.Player("ada"))
	clear(ada.Effects())
	clear(found(found(ada.Inventory().Slot(0)).Contents().Slot(0)).Enchantments())
	clear(w.Players())
	assert.Equal(t, before, saved(w))

	c := content()
	own := must(engine.NewGameRules(c))
	clear(c.Items[6].Effects)
	clear(c.Recipes[0].Inputs)
	clear(own.Items(nil))
	ring, recipe := found(own.Item("ring")), found(own.Recipe("crate"))
	clear(ring.Effects())
	clear(recipe.Inputs())
	assert.Equal(t, "might [{wood 2}] crate", fmt.Sprintf("%s %v %s", ring.Effects()[0].Effect.ID(), recipe.Inputs(), own.Items(nil)[0]))
}
