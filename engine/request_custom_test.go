package engine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A request that is written in Go, or has waited in a save, must reach its handler as if a script had sent it.
func TestADeclaredRequestRunsAsAScriptsWould(t *testing.T) {
	one := engine.Number(1)
	values := []engine.Value{
		nil, engine.Null{}, engine.Bool(true), one, engine.Number(1.5), engine.Number(-4), engine.Number(1e17), engine.String("a"), engine.String("\xff"),
		engine.Table{}, engine.Table{}.AsObject(), engine.NewList(one, one), engine.NewList(one, engine.String("a")), engine.NewList(engine.Number(1e17), one),
		engine.NewList(one, one).AsObject(), engine.Table{}.With("a", one), engine.Table{}.Set(engine.Number(5), one),
	}
	echo := engine.Hook{Run: func(_ *engine.Tx, call engine.Call) (engine.Value, error) {
		exact, err := engine.RequestTable(call.Request).MarshalBinary()
		return engine.String(exact), err
	}}
	random := rand.New(rand.NewPCG(1, 2))
	accepted := 0
	for range 3000 {
		field := engine.FieldDef{Name: "x", Type: engine.FieldTypes()[random.IntN(len(engine.FieldTypes()))], Optional: random.IntN(2) == 0}
		if field.Type == "number" || field.Type == "integer" {
			field.Min = engine.Some(0.0)
		}
		rules := must(engine.NewGameRules(engine.Content{
			Settings: engine.Table{}.With("pause_when_empty", engine.Bool(false)),
			Requests: []engine.RequestDef{{Type: "echo", Handle: echo, Fields: engine.Some([]engine.FieldDef{field})}},
		}))
		name := []string{"x", "x", "x", "X", "actor", "y"}[random.IntN(6)]
		written := engine.Custom{Name: "echo", Fields: engine.Table{}.With(name, values[random.IntN(len(values))])}
		w := must(engine.NewWorld(rules, engine.Layout{Width: 1, Height: 1}))
		_, result := w.Enqueue(written).ProcessNextRequest()

		parsed, err := w.RequestFromTable(engine.RequestTable(written))
		if _, isSound := parsed.(engine.Custom); err != nil || !isSound {
			require.Equal(t, engine.BadRequest, result.Code(), "%v as %v", written, field)
			continue
		}
		accepted++
		require.Equal(t, must(echo.Run(nil, engine.Call{Request: parsed})), result.Output, "%v as %v", written, field)
	}
	require.Greater(t, accepted, 300)
}
