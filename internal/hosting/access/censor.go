package access

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// Everything here lists what may be seen, not what may not, so that a new field starts out secret.
// No list has the "data" that packs keep on things, or their "timer".
var (
	publicFields = []string{
		"id", "kind", "name", "at", "hp", "stats", "gauges", "effects", // of an entity
		"item", "block", "chest", "stacks", "ground", // of a chest, a pile or a cell
		"tick", "width", "height", "players", "mobs", "pending", // of the world; its hash would give away the generator
	}
	ownFields = slices.Concat(publicFields, []string{"respawn", "roles", "slots", "inventory", "equipment", "cursor", "weapon", "armor"})

	closedStackFields = []string{"item", "count", "enchantments", "label", "bar"}
	openStackFields   = slices.Concat(closedStackFields, []string{"slots"})
)

// Public returns what anybody may see of the description of an entity, a chest, a pile, a cell or the world.
func Public(rules *engine.GameRules, description engine.Table) engine.Table {
	public := withStacks(only(description, publicFields), closedStackFields) // a chest on the ground is closed
	if description.Field("kind") != engine.String("player") {
		return public
	}
	stats, _ := public.Field("stats").(engine.Table)
	var shown []engine.StatDef
	for _, def := range rules.Stats() {
		if def.Public {
			shown = append(shown, def)
			continue
		}
		for _, name := range def.StatNames() {
			stats = stats.With(name, nil)
		}
	}
	return withGauges(public.With("stats", stats), shown)
}

// opened returns what a player may see of themselves, or of a chest that they may look into.
func opened(rules *engine.GameRules, description engine.Table) engine.Table {
	return withGauges(withStacks(only(description, ownFields), openStackFields), rules.Stats())
}

// withGauges leaves only some gauges in a description, and so none of a pack that is away.
func withGauges(description engine.Table, defs []engine.StatDef) engine.Table {
	gauges, _ := description.Field("gauges").(engine.Table)
	var shown engine.Table
	for _, def := range defs {
		shown = shown.With(def.ID, gauges.Field(def.ID))
	}
	if shown.Size() == 0 {
		return description.With("gauges", nil)
	}
	return description.With("gauges", shown)
}

// only returns a table without the fields that are not listed.
func only(t engine.Table, fields []string) engine.Table {
	for key := range t.All() {
		name, _ := key.(engine.String)
		if !slices.Contains(fields, string(name)) {
			t = t.Set(key, nil)
		}
	}
	return t
}

// withStacks leaves only some fields in each stack that a description holds, at any depth.
func withStacks(description engine.Table, stackFields []string) engine.Table {
	for key, value := range description.All() {
		held, isTable := value.(engine.Table)
		if !isTable {
			continue
		}
		seen := held
		switch key.(engine.String) {
		case "cursor", "weapon", "armor":
			seen = censorStack(held, stackFields)
		case "slots", "inventory", "equipment", "stacks", "ground":
			seen = censorSlots(held, stackFields)
		}
		if seen != held {
			description = description.Set(key, seen)
		}
	}
	return description
}

func censorStack(stack engine.Table, fields []string) engine.Table {
	return withStacks(only(stack, fields), fields)
}

func censorSlots(slots engine.Table, stackFields []string) engine.Table {
	for index, value := range slots.All() {
		stack, filled := value.(engine.Table)
		if !filled {
			continue
		}
		seen := censorStack(stack, stackFields)
		if seen != stack {
			slots = slots.Set(index, seen)
		}
	}
	return slots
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
			r.Output = c.Sight(world).Censor(r.Output.(engine.Table))
		}
	}
	return r
}
