package access

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// publicEvents are those of the engine's that everybody sees. A new one starts out as its actor's alone.
var publicEvents = []string{
	engine.EventDamage, engine.EventHeal, engine.EventDeath, engine.EventEffectExpired,
	engine.EventMined, engine.EventPlaced, engine.EventDropped, engine.EventSaid,
}

// An Audience is who sees an event besides the operator. The zero Audience is nobody. They compare with ==.
type Audience struct {
	everybody bool
	actor, to string
}

// AudienceOf returns who sees an event. A script's is for everybody unless it has the field "to".
// A "to" that is no player's ID, such as false, names nobody.
func AudienceOf(e engine.Event) Audience {
	switch to := e.Data.Field("to"); {
	case e.Failure != nil:
		return Audience{}
	case to != nil:
		player, _ := to.(engine.String)
		return Audience{actor: e.Actor, to: string(player)} // only the engine's "said" has both
	case e.Actor == "" && e.Target == "", slices.Contains(publicEvents, e.Name):
		return Audience{everybody: true}
	}
	return Audience{actor: e.Actor}
}

// Includes reports whether the caller sees the audience's events.
func (a Audience) Includes(c Caller) bool {
	return c.Operator || a.everybody || (c.Player != "" && (c.Player == a.actor || c.Player == a.to))
}

// Sees reports whether the caller may see an event.
func (c Caller) Sees(e engine.Event) bool { return AudienceOf(e).Includes(c) }

// Overheard returns what those outside an event's audience are told of it, if anything: that somebody is
// crafting is plain to see, but what lands on their cursor is not.
func Overheard(e engine.Event) (engine.Event, bool) {
	return engine.Event{Name: e.Name, Actor: e.Actor}, e.Name == engine.EventCrafted && e.Actor != ""
}
