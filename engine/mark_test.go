package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

func TestAMarkFollowsAStateAndIsNoPartOfIt(t *testing.T) {
	plain := yard("{}")
	marked := plain.Marked("mine")
	assert.Nil(t, plain.Mark())
	assert.Equal(t, plain.Hash(), marked.Hash())
	assert.Equal(t, saved(plain), saved(marked))

	later, _ := submit(marked, parse(`{"type": "join", "actor": "newcomer"}`))
	var seen any
	hook := engine.Hook{Run: func(tx *engine.Tx, _ engine.Call) (engine.Value, error) {
		seen = tx.Mark()
		return nil, nil
	}}
	must(later.Consult(hook, engine.Call{}, engine.RequestBudget(later.Settings())))
	assert.Equal(t, "mine", seen)
}
