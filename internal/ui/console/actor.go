package console

import (
	"github.com/sandboxctl/sandboxctl/engine"
)

// withActor makes a player the actor of a request that takes one and names none. Whether they may send
// it is for the Table to say.
func withActor(request engine.Table, player string, rules *engine.GameRules) engine.Table {
	envelope, err := engine.EnvelopeOf(request)
	if err == nil && envelope.FillActor(rules, player) { // the check that follows names any mistake
		return request.With("actor", engine.String(player))
	}
	return request
}
