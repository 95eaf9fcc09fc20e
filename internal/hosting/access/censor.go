package access

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// Everything here lists what may be seen, not what may not, so that a new field or event starts out secret.
var (
	publicFields = []string{
		"id", "kind", "name", "at", "hp", "stats", "effects", // of an entity
		"item", "block", "chest", // of a chest or a cell
		"tick", "width", "height", "players", "mobs", "pending", // of the world; its hash would give away the generator
	}
	pileFields   = []string{"stacks", "ground"}
	publicEvents = []string{
		engine.EventDamage, engine.EventHeal, engine.EventDeath, engine.EventEffectExpired,
		engine.EventMined, engine.EventPlaced, engine.EventDropped,
	}
)

// Censor returns what the caller may see of the description of an entity, a chest, a pile, a cell or the world.
func (c Caller) Censor(world engine.WorldState, description engine.Table) engine.Table {
	id, _ := description.Field("id").(engine.String)
	isSelf := string(id) == c.Player && world.ThingWithID(c.Player) == ""
	if c.Operator || (id != "" && (isSelf || c.reachesChest(world, string(id)))) {
		return description
	}
	return Public(description)
}

func (c Caller) reachesChest(world engine.WorldState, id string) bool {
	chest, isChest := world.Chest(id)
	if !isChest {
		return false
	}
	player, in := world.Player(c.Player)
	return in && player.Reaches(chest.Cell.Position())
}

// Public returns what anybody may see of a description.
func Public(description engine.Table) (public engine.Table) {
	for _, name := range publicFields {
		public = public.With(name, description.Field(name))
	}
	for _, name := range pileFields {
		if stacks, ok := description.Field(name).(engine.Table); ok {
			for i, stack := range stacks.All() {
				stacks = stacks.Set(i, stack.(engine.Table).With("slots", nil)) // a chest on the ground is closed
			}
			public = public.With(name, stacks)
		}
	}
	return public
}

// Audience says who sees an event besides the operator: everybody, or else one player, who is nobody if
// the ID is empty. A script's event is for everybody unless it has the field "to".
func Audience(e engine.Event) (everybody bool, player string) {
	switch to := e.Data.Field("to"); {
	case e.Failure != nil:
		return false, ""
	case to != nil:
		player, _ := to.(engine.String)
		return false, string(player)
	}
	return e.Actor == "" && e.Target == "" || slices.Contains(publicEvents, e.Name), e.Actor
}

// Overheard returns what those outside an event's audience are told of it, if anything: that somebody is
// crafting is plain to see, but what lands on their cursor is not.
func Overheard(e engine.Event) (engine.Event, bool) {
	return engine.Event{Name: e.Name, Actor: e.Actor}, e.Name == engine.EventCrafted && e.Actor != ""
}

// Sees reports whether the caller may see an event.
func (c Caller) Sees(e engine.Event) bool {
	everybody, player := Audience(e)
	return c.Operator || everybody || (player != "" && player == c.Player)
}

// Result returns what the caller may see of the result of their own request, or of a follow-up of it.
// The world is the one just after.
func (c Caller) Result(world engine.WorldState, r engine.Result) engine.Result {
	if c.Operator {
		return r
	}
	if slices.ContainsFunc(r.Events, func(e engine.Event) bool { return !c.Sees(e) }) {
		r.Events = slices.DeleteFunc(slices.Clone(r.Events), func(e engine.Event) bool { return !c.Sees(e) })
	}
	if r.Rejection != nil {
		r.Rejection = &engine.Rejection{Code: r.Rejection.Code, Message: r.Rejection.Message}
	}
	if r.FollowUp { // a script may have sent it for anybody
		r.Output = nil
		if r.Rejection != nil {
			r.Rejection.Message = "the follow-up was rejected"
		}
	}
	if inspect, ok := r.Request.(engine.Inspect); ok && r.Output != nil {
		if _, isView := inspect.View.Get(); !isView {
			r.Output = c.Censor(world, r.Output.(engine.Table))
		}
	}
	return r
}
