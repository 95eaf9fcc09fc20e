package access

import (
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
)

// maxGuardTime bounds the guards that one Sight runs, since each chest gives them a budget of its own.
// The chests that they have not been asked about by then stay closed.
const maxGuardTime = 2 * time.Second

// A Sight is what one caller may see of one state. It asks the guards about each chest at most once.
// One goroutine at a time may use it.
type Sight struct {
	caller Caller
	world  engine.WorldState

	verdicts  map[string]bool // by chest
	guardTime time.Duration
}

// Sight returns the caller's sight of a state. Its methods may run packs' guards.
func (c Caller) Sight(world engine.WorldState) *Sight { return &Sight{caller: c, world: world} }

// Reader returns the reader for the caller's descriptions. Only the operator's shows packs' data and timers.
func (c Caller) Reader() engine.Reader { return engine.Reader{All: c.Operator} }

// Entity describes a player or a mob.
func (s *Sight) Entity(e engine.Entity) engine.Table { return s.Censor(s.caller.Reader().Entity(e)) }

// Chest describes a placed chest, without what is attached to its block.
func (s *Sight) Chest(c engine.PlacedChest) engine.Table { return s.Censor(s.caller.Reader().Chest(c)) }

// Pile describes what lies in a cell.
func (s *Sight) Pile(p engine.Pile) engine.Table { return s.Censor(s.caller.Reader().Pile(p)) }

// Censor returns what the caller may see of any reader's description of an entity, a chest, a pile, a cell or the world.
func (s *Sight) Censor(description engine.Table) engine.Table {
	if s.caller.Operator {
		return description
	}
	id, _ := description.Field("id").(engine.String)
	if id != "" && (s.isSelf(string(id)) || s.looksInto(string(id))) {
		return opened(s.world.Rules(), description)
	}
	return Public(s.world.Rules(), description)
}

func (s *Sight) isSelf(id string) bool { return id == s.caller.Player && s.world.ThingWithID(id) == "" }

// looksInto reports whether an ID is that of a chest which the player reaches, and the guards let them open.
func (s *Sight) looksInto(id string) bool {
	chest, isChest := s.world.Chest(id)
	if !isChest {
		return false
	}
	player, in := s.world.Player(s.caller.Player)
	if !in || !s.world.Reaches(player.Entity, chest.Cell.Position()) {
		return false
	}
	return !s.world.Rules().HasGuards(engine.GuardOpen) || s.askGuards(id)
}

func (s *Sight) askGuards(chestID string) bool {
	allowed, asked := s.verdicts[chestID]
	if asked || s.guardTime > maxGuardTime {
		return allowed
	}
	started := time.Now()
	allowed = s.world.MaySee(s.caller.Player, chestID)
	s.guardTime += time.Since(started)
	if s.verdicts == nil {
		s.verdicts = map[string]bool{}
	}
	s.verdicts[chestID] = allowed
	return allowed
}

// Censor returns [Sight.Censor] for a state.
func (c Caller) Censor(world engine.WorldState) func(description engine.Table) engine.Table {
	return c.Sight(world).Censor
}
