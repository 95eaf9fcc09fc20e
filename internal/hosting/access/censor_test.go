package access_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
)

// newWorld has ada beside the chest "near", and bob, who holds a gem, beside the chest "far".
func newWorld(t *testing.T) engine.WorldState {
	gem := []engine.StackSpec{{Item: "gem"}}
	world, err := engine.NewWorld(newRules(t), engine.Layout{Width: 40, Height: 2, Chests: []engine.ChestSpec{
		{ID: "near", Item: "crate", At: engine.Position{X: 1}, Slots: gem},
		{ID: "far", Item: "crate", At: engine.Position{X: 30}, Slots: gem},
	}})
	require.NoError(t, err)
	for _, request := range []engine.Request{
		engine.Join{Actor: "ada"},
		engine.Join{Actor: "bob", At: engine.Some(engine.Position{X: 31}), Inventory: engine.Some(gem), Cursor: engine.Some(engine.StackSpec{Item: "crate", Slots: gem})},
		engine.Drop{Actor: "bob"},
	} {
		world = world.Submit(engine.Origin{}, request, func(result engine.Result) { require.Nil(t, result.Rejection) })
	}
	return world
}

func inspect(world engine.WorldState, caller access.Caller, request engine.Inspect) (output string) {
	world.Submit(engine.Origin{}, request, func(result engine.Result) {
		output = string(engine.AppendJSON(nil, caller.Result(world, result).Output))
	})
	return output
}

func TestInspectHidesWhatIsNotThePlayers(t *testing.T) {
	world := newWorld(t)
	for _, c := range []struct {
		request        engine.Inspect
		secret, public string
	}{
		{engine.Inspect{Target: engine.Some("bob")}, "gem", `"hp":20`},
		{engine.Inspect{Target: engine.Some("far")}, "gem", `"item":"crate"`},
		{engine.Inspect{At: engine.Some(engine.Position{X: 31})}, "gem", `"item":"crate"`},
		{engine.Inspect{}, "hash", `"width":40`},
	} {
		assert.Contains(t, inspect(world, operator, c.request), c.secret)
		assert.NotContains(t, inspect(world, ada, c.request), c.secret)
		assert.Contains(t, inspect(world, ada, c.request), c.public)
	}
	assert.Contains(t, inspect(world, ada, engine.Inspect{Target: engine.Some("near")}), "gem")
	assert.Contains(t, inspect(world, access.Caller{Player: "bob"}, engine.Inspect{Target: engine.Some("bob")}), "gem")
}

func TestANewFieldStartsOutSecret(t *testing.T) {
	description := engine.Table{}.With("id", engine.String("bob")).With("pin", engine.Number(1234))
	assert.JSONEq(t, `{"id": "bob"}`, access.Public(newRules(t), description).String())
}

func TestWhoSeesAnEvent(t *testing.T) {
	to := func(value engine.Value) engine.Table { return engine.Table{}.With("to", value) }
	for _, c := range []struct {
		event    engine.Event
		ada, bob bool
	}{
		{engine.Event{Name: engine.EventMined, Actor: "bob"}, true, true},
		{engine.Event{Name: engine.EventLooted, Actor: "bob"}, false, true},
		{engine.Event{Name: "dawn"}, true, true},
		{engine.Event{Name: "whisper", Data: to(engine.String("ada"))}, true, false},
		{engine.Event{Name: "whisper", Data: to(engine.Number(1))}, false, false},
		{engine.Event{Name: engine.EventScriptFailed, Failure: &engine.Rejection{}}, false, false},
	} {
		assert.Equal(t, c.ada, ada.Sees(c.event), c.event)
		assert.Equal(t, c.bob, access.Caller{Player: "bob"}.Sees(c.event), c.event)
		assert.True(t, operator.Sees(c.event))
	}
	overheard, told := access.Overheard(engine.Event{Name: engine.EventCrafted, Actor: "bob", Item: "gem", Amount: 1})
	assert.True(t, told)
	assert.Equal(t, engine.Event{Name: engine.EventCrafted, Actor: "bob"}, overheard)
}

func TestAResultLosesTracebacksAndWhatFollowUpsSay(t *testing.T) {
	failure := &engine.Rejection{Code: engine.ScriptError, Message: "bob owes 3", File: "a.lua", Traceback: "in f"}
	own := ada.Result(newWorld(t), engine.Result{Request: engine.Tick{}, Rejection: failure})
	assert.Equal(t, &engine.Rejection{Code: engine.ScriptError, Message: "bob owes 3"}, own.Rejection)

	looted := engine.Event{Name: engine.EventLooted, Actor: "bob"}
	followUp := engine.Result{Request: engine.Tick{}, FollowUp: true, Rejection: failure, Output: engine.String("bob"), Events: []engine.Event{looted}}
	assert.NotContains(t, string(ada.Result(newWorld(t), followUp).AppendJSON(nil)), "bob")
	assert.Equal(t, "bob owes 3", failure.Message, "the engine's result is left as it was")
	assert.Equal(t, looted, followUp.Events[0])
}
