package httpapi

import (
	"maps"
	"net/http"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

// listPlayers lists all who are invited, and all whom the world knows.
func (c *call) listPlayers() error {
	state, err := c.world.State(c.ctx)
	if err != nil {
		return err
	}
	invited, err := c.server.host.Store.Invited(c.ctx, c.world.Archive.World)
	if err != nil {
		return err
	}
	byID := map[string]wire.Player{}
	for id := range invited {
		byID[id] = wire.Player{Status: wire.StatusNew}
	}
	for _, player := range state.World.AbsentPlayers() {
		byID[player.ID()] = wire.Player{Status: wire.StatusLeft, Roles: player.Roles()}
	}
	for _, player := range state.World.Players() {
		byID[player.ID()] = wire.Player{Status: wire.StatusIn, Roles: player.Roles()}
	}
	reply := wire.Players{Roles: rolesInUse(state.Packs.Rules)}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		player := byID[id]
		player.ID = id
		player.Tokens = invited[id]
		player.Connections = c.world.Connections(id)
		reply.Players = append(reply.Players, player)
	}
	return c.reply(http.StatusOK, reply)
}

// rolesInUse returns, sorted, the roles that the packs' requests ask for.
func rolesInUse(rules *engine.GameRules) (roles []string) {
	for _, name := range rules.RequestTypes() {
		def, _ := rules.DescribeRequest(name)
		if def.Role != "" {
			roles = append(roles, def.Role)
		}
	}
	slices.Sort(roles)
	return slices.Compact(roles)
}
