package access

import "github.com/sandboxctl/sandboxctl/engine"

// CheckSelf returns a [*Forbidden] if a player's ID belongs to a mob or a chest, which they would otherwise act
// and see as. The ID can be taken at any time, so this is asked of each state that they act on or are shown.
func (c Caller) CheckSelf(world engine.WorldState) error {
	if c.Operator {
		return nil
	}
	if kind := world.ThingWithID(c.Player); kind != "" {
		return forbid("the ID %q belongs to %s, and only a player can be played", c.Player, kind)
	}
	return nil
}
