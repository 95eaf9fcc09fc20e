package engine

import (
	"cmp"
	"fmt"
)

// Revision numbers the engine's rules, scripts' prices included. It goes up with any change that makes the
// same requests on the same state give other results or another hash. A world can run under any earlier
// one, so that a log of requests replays as it ran; see [ReadWorld].
const Revision = 2

// A revision answers for every rule of this package that has changed. Those of scripts are in scripting/revision.go.
type revision int

// limitsMemory reports whether the setting world_memory exists.
func (r revision) limitsMemory() bool { return r >= 2 }

// limitsApply reports whether effects' scripts have a budget in ticks, deaths and loads.
func (r revision) limitsApply() bool { return r >= 2 }

// refusesLookalikes reports whether names with the same plain form are duplicates.
func (r revision) refusesLookalikes() bool { return r >= 2 }

// hasModding reports whether there is more to a container than a present player's inventory, and whether
// deaths have a cause, crafting spares enchanted stacks, and an item's alias works outside saves.
func (r revision) hasModding() bool { return r >= 2 }

// mendsOnLoad reports whether a load gives slots to blocks that have become chests, and keeps the HP that a missing pack gave.
func (r revision) mendsOnLoad() bool { return r >= 2 }

// keepsTables reports whether the tables in a script's request reach its handler as they are, and not as JSON would leave them.
func (r revision) keepsTables() bool { return r >= 2 }

// hasActions reports whether a request may be an [Action].
func (r revision) hasActions() bool { return r >= 2 }

// hasConduct reports whether the settings of a [Conduct] exist.
func (r revision) hasConduct() bool { return r >= 2 }

// asFirstReleased returns rules that find no item by an alias, and have no actions and none of the later built-in requests.
func (r *GameRules) asFirstReleased() *GameRules {
	first := *r
	first.items.aliases = nil
	first.builtIn = firstBuiltIn
	first.asGiven = r
	return &first
}

// given returns the rules that the world was opened with.
func (c *config) given() *GameRules { return cmp.Or(c.rules.asGiven, c.rules) }

func checkRevision(n int) error {
	if n < 1 || n > Revision {
		return fmt.Errorf("it ran under revision %d of the engine's rules, and this version has 1 to %d; use a later version", n, Revision)
	}
	return nil
}

// Revision is [WorldState.Revision] of the draft.
func (tx *Tx) Revision() int { return int(tx.world.config.revision) }

// Revision returns the revision of the rules that the world runs under. It is no part of the state, and
// is the latest unless [ReadWorld] was given another.
func (w WorldState) Revision() int { return int(w.config.revision) }
