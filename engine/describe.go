package engine

import (
	"slices"
)

// A Reader is whom descriptions are for, which decides what they show of the data that packs keep on things.
// The zero Reader is shown none of it, and no timers.
type Reader struct {
	// All shows every pack's data, as "data", and the tick on which a timer is due, as "timer". It is for the operator.
	All bool
	// Pack shows that pack's data on stacks. The rest of a stack's data goes with its description under a seal,
	// so that [GameRules.StackSpecOf] loses nothing.
	Pack string
}

// Describe returns the chest as [Inspect] shows it, but without packs' data.
func (c PlacedChest) Describe() Table { return Reader{}.Chest(c) }

// Describe returns the entity as [Inspect] shows it, but without packs' data.
func (e Entity) Describe() Table { return Reader{}.Entity(e) }

// Describe returns the pile's cell as "at", and its "stacks" from the bottom up, without packs' data.
func (p Pile) Describe() Table { return Reader{}.Pile(p) }

// Chest describes a placed chest. The data on its block is not part of it; see [Reader.Attached].
func (r Reader) Chest(c PlacedChest) Table {
	return Table{}.
		With("id", String(c.ID)).
		With("kind", String("chest")).
		With("item", String(c.Item.ID())).
		With("at", c.Cell.Position().value()).
		With("slots", r.describer().slots(c.Contents))
}

// Attached adds to a description the data and the timer of the block in a cell, if the reader may see them.
func (r Reader) Attached(description Table, w WorldState, c Cell) Table {
	if !w.config.contains(c.Position()) {
		return description
	}
	return r.attachment(description, w.attachmentAt(c.key()))
}

// AttachedTo is [Reader.Attached] for a player or a mob. It is part of [Reader.Entity], and costs much less.
func (r Reader) AttachedTo(description Table, e Entity) Table {
	return r.attachment(description, e.extras.get().attachment)
}

func (r Reader) attachment(t Table, a attachment) Table {
	if r.All && !a.data.isEmpty() {
		t = t.With("data", a.data.byPack)
	}
	if r.All && a.due != 0 {
		t = t.With("timer", Number(a.due))
	}
	return t
}

// Pile describes what lies in a cell.
func (r Reader) Pile(p Pile) Table {
	return Table{}.With("at", p.Cell.Position().value()).With("stacks", listOf(slices.Values(p.Stacks), r.describer().stack))
}

// Stack describes a stack as a table, or an empty one as [Null].
func (r Reader) Stack(s ItemStack) Value { return r.describer().stack(s) }

// A describer shows the stacks of one holder.
type describer struct {
	Reader
	// spareSlots bounds the empty slots shown at the ends of chests. Thousands of large, empty chests
	// inside one another cost nothing to hold, but would take gigabytes to list.
	spareSlots int
}

const maxSpareSlots = 1 << 20

func (r Reader) describer() *describer { return &describer{r, maxSpareSlots} }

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
	if s.detail == nil && (d.Pack == "" || !s.breaksRules()) {
		return t
	}
	return d.marks(t, s)
}

func (d *describer) marks(t Table, s ItemStack) Table {
	m := s.marks()
	t = withText(t, "label", m.label)
	if m.bar.given {
		t = t.With("bar", Number(m.bar.value))
	}
	if d.All || d.Pack == "" {
		return d.attachment(t, attachment{data: m.data})
	}
	if own := m.data.of(d.Pack); own.Size() > 0 {
		t = t.With("data", Table{}.With(d.Pack, own))
	}
	var hidden Table
	if others := m.data.with(d.Pack, Table{}); !others.isEmpty() {
		hidden = hidden.With(sealedData, others.byPack)
	}
	if s.breaksRules() {
		hidden = hidden.With(sealedAsSaved, Bool(true))
	}
	if hidden.Size() > 0 {
		return t.withSeal(hidden)
	}
	return t
}

// breaksRules reports whether only a save made under other rules could hold the stack.
func (s ItemStack) breaksRules() bool {
	unknown := func(m Modifier) bool { return !m.Effect.Known() }
	return s.item.Kind() == KindUnknown || s.count > s.item.MaxStack() || len(s.slots()) > s.item.Capacity() ||
		(len(s.enchantments()) > 0 && (!s.item.Kind().IsGear() || slices.ContainsFunc(s.enchantments(), unknown)))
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
