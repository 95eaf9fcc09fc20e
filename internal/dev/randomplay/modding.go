package randomplay

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// NewModding is [New] for a series that also has what the first release lacked: the requests say, interact, grant
// and revoke, and stacks with a label, a bar, or data of some packs. The series of New is pinned, and has none of it.
func NewModding(seed uint64, packs ...string) *Generator {
	g := New(seed)
	g.modding = true
	g.packs = packs
	return g
}

// DataKey is the one key in a pack's data on a stack. Its value is a whole number from 1 up.
const DataKey = "secret"

func (t turn) moddingRequest() engine.Request {
	anyPlayer := idOf(t.Generator, slices.Concat(t.world.Players(), t.world.AbsentPlayers()))
	role := oneOf(t.Generator, "mayor", "mayor", "mayor", "smith", "smith", "")
	switch t.random.IntN(7) {
	case 0:
		return engine.Say{Actor: t.entityID(), Text: oneOf(t.Generator, "hello", "zoë\n", "hello", ""), To: maybe(t.Generator, 2, anyPlayer)}
	case 1:
		return engine.Grant{Target: anyPlayer, Role: role}
	case 2:
		return engine.Revoke{Target: anyPlayer, Role: role}
	}
	return t.interact()
}

// interact mostly names a mob or a block that answers.
func (t turn) interact() engine.Interact {
	actor := idOf(t.Generator, t.world.Players())
	at := t.anywhere()
	reach := 1.0
	player, isIn := t.world.Player(actor)
	if isIn {
		at = player.Position()
		reach = player.Stats().Reach
	}
	if t.oneIn(3) {
		target := idOf(t.Generator, slices.Collect(t.world.EntitiesNear(at, reach+1)))
		return engine.Interact{Actor: actor, Target: engine.Some(target), At: maybe(t.Generator, 20, at)}
	}
	cell := t.near(at, reach)
	for range 10 {
		block, _ := t.world.BlockAt(cell)
		if !block.Interactive() {
			cell = t.near(at, reach)
		}
	}
	return engine.Interact{Actor: actor, At: engine.Some(cell)}
}

// marked draws on few marks, so that some marked stacks merge.
func (t turn) marked(spec engine.StackSpec) engine.StackSpec {
	switch t.random.IntN(10) {
	case 0:
		spec.Label = t.label("label", 2)
	case 1:
		spec.Bar = engine.Some(oneOf(t.Generator, 0, 0.5, 1))
	case 2, 3:
		for _, pack := range t.packs {
			if t.oneIn(2) {
				spec.Data = spec.Data.With(pack, engine.Table{}.With(DataKey, engine.Number(1+t.random.IntN(2))))
			}
		}
	}
	return spec
}
