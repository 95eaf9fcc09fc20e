package console

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
)

// withActor makes a player the actor of a request that takes one and names none. Whether they may send
// it is for the Table to say.
func withActor(request engine.Table, player string, rules *engine.GameRules) engine.Table {
	var kind engine.String
	for key, value := range request.All() {
		switch name, _ := key.(engine.String); {
		case strings.EqualFold(string(name), "actor"):
			return request
		case strings.EqualFold(string(name), "type"):
			kind, _ = value.(engine.String)
		}
	}
	if access.TakesActor(rules, string(kind)) {
		return request.With("actor", engine.String(player))
	}
	return request
}
