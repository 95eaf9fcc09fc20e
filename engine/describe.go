package engine

import (
	"slices"
)

// Describe returns the chest as [Inspect] shows it.
func (c PlacedChest) Describe() Table {
	return Table{}.
		With("id", String(c.ID)).
		With("kind", String("chest")).
		With("item", String(c.Item.ID())).
		With("at", c.Cell.Position().value()).
		With("slots", newDescriber().slots(c.Contents))
}

// Describe returns the entity as [Inspect] shows it.
func (e Entity) Describe() Table {
	fields := append(make([]field, 0, 13),
		field{"id", String(e.ID())},
		field{"name", String(e.Name())},
		field{"at", e.at.value()},
		field{"hp", Number(e.hp)},
		field{"stats", e.stats.value()},
		field{"effects", listOf(slices.Values(e.Effects()), TimedEffect.value)})
	if !e.isPlayer() {
		return tableOf(append(fields, field{"kind", String("mob")})...)
	}
	d := newDescriber()
	weapon, _ := e.gear.weapon.Slot(0)
	armor, _ := e.gear.armor.Slot(0)
	return tableOf(append(fields,
		field{"kind", String("player")},
		field{"respawn", e.profile.respawn.value()},
		field{"cursor", d.stack(e.cursor)},
		field{"inventory", d.slots(e.inventory)},
		field{"equipment", d.slots(e.gear.equipment)},
		field{"weapon", d.stack(weapon)},
		field{"armor", d.stack(armor)})...)
}

// Describe returns the pile's cell as "at", and its "stacks" from the bottom up.
func (p Pile) Describe() Table {
	return Table{}.With("at", p.Cell.Position().value()).With("stacks", listOf(slices.Values(p.Stacks), newDescriber().stack))
}

// A describer shows the stacks of one holder.
type describer struct {
	// spareSlots bounds the empty slots shown at the ends of chests. Thousands of large, empty chests
	// inside one another cost nothing to hold, but would take gigabytes to list.
	spareSlots int
}

func newDescriber() *describer { return &describer{spareSlots: 1 << 20} }

func (d *describer) slots(c Chest) Value {
	empty := min(c.Capacity()-len(c.slots), d.spareSlots)
	d.spareSlots -= empty
	values := make([]Value, len(c.slots)+empty)
	for i, stack := range c.Stacks() {
		values[i] = d.stack(stack)
	}
	return NewList(values...)
}

func (d *describer) stack(s ItemStack) Value {
	if s.IsEmpty() {
		return Null{}
	}
	t := tableOf(field{"item", String(s.item.ID())}, field{"count", Number(s.count)})
	if contents := s.Contents(); contents.Capacity() > 0 {
		t = t.With("slots", d.slots(contents))
	}
	if len(s.enchantments()) > 0 {
		t = t.With("enchantments", modifiersValue(s.enchantments()))
	}
	return t
}

func (r *Rejection) describe(t Table) Table {
	if r == nil {
		return t
	}
	return withText(withText(withText(t, "code", string(r.Code)), "error", r.Message), "traceback", r.Traceback)
}

func withText(t Table, name, text string) Table {
	if text == "" {
		return t
	}
	return t.With(name, String(text))
}
