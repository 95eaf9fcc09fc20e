package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

func TestATxThatAHookKeepsNeverServesAnotherRequest(t *testing.T) {
	kept := map[*engine.Tx]bool{}
	keep := func(tx *engine.Tx, _ engine.Call) (engine.Value, error) {
		kept[tx] = true
		return nil, nil
	}
	w := yardUnder(withPack(engine.PackDef{}, keep), running)
	for range 10 {
		w = succeed(succeed(w, engine.Tick{}), engine.Custom{Name: "go"})
	}
	assert.Len(t, kept, 10)
}

func TestASaveWithOneIDForTwoEntitiesIsRefused(t *testing.T) {
	w := yard(`{}`)
	for _, request := range []engine.Request{
		engine.Join{Actor: "in"}, engine.Join{Actor: "out"}, engine.Leave{Actor: "out"},
		engine.Spawn{Mob: "zombie", ID: "first"}, engine.Spawn{Mob: "zombie", ID: "second"},
	} {
		w = succeed(w, request)
	}
	for _, c := range []struct{ id, becomes, cause string }{
		{"second", "first", "belongs to a mob"}, {"second", "in", "belongs to a player"}, {"out", "first", "belongs to a mob"},
	} {
		require.Contains(t, saved(w), `"id":"`+c.id+`"`)
		_, err := engine.LoadWorld(rules, []byte(strings.Replace(saved(w), `"id":"`+c.id+`"`, `"id":"`+c.becomes+`"`, 1)))
		assert.ErrorContains(t, err, c.cause, c)
	}
}
