package engine

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/suggest"
)

// Inspect changes nothing, and is answered even while the world is paused. Its output describes the
// entity or chest that is its Target, or the block At a position, or with neither the whole world.
type Inspect struct {
	Target Optional[string]
	At     Optional[Position]
}

// Type returns "inspect".
func (Inspect) Type() string { return "inspect" }

func (r Inspect) fields(c *codec) Request {
	optional(c, "target", &r.Target, textFormat)
	optional(c, "at", &r.At, positionFormat)
	return r
}

func (r Inspect) handle(tx *Tx) (Value, error) {
	w := &tx.world
	switch {
	case r.Target.given && r.At.given:
		return nil, reject(BadRequest, `give "target" or "at", not both`)
	case r.Target.given:
		return w.describeHolder(r.Target.value)
	case r.At.given:
		at, err := w.config.locate(r.At.value)
		if err != nil {
			return nil, err
		}
		return w.describeCell(at.Cell()), nil
	}
	return w.describe(), nil
}

func (w *WorldState) describe() Table {
	var mobs []Value
	for id, h := range w.ids.All() {
		if h.kind == aMob {
			mobs = append(mobs, String(id))
		}
	}
	return Table{}.
		With("tick", Number(w.tick)).
		With("width", Number(w.config.width)).
		With("height", Number(w.config.height)).
		With("players", listOf(w.present.Keys(), func(id string) Value { return String(id) })).
		With("mobs", NewList(mobs...)).
		With("pending", Number(w.Waiting())).
		With("hash", String(w.Hash()))
}

func (w *WorldState) describeCell(c Cell) Table {
	t := Table{}.With("block", Null{})
	if block, ok := w.Block(c); ok {
		t = t.With("block", String(block.ID()))
	}
	if chest, ok := w.chests.Get(c.key()); ok {
		t = t.With("chest", String(chest.ID))
	}
	return t
}

func (w *WorldState) describeHolder(id string) (Value, error) {
	if chest, ok := w.Chest(id); ok {
		return chest.Describe(), nil
	}
	if !w.ids.Has(id) {
		present := func(kind holderKind) bool { return kind != anAbsentPlayer }
		return nil, reject(UnknownEntity, "unknown entity or chest %q%s", id, suggest.Hint(id, w.idsLike(id, present)))
	}
	e, err := w.entity(id)
	if err != nil {
		return nil, err
	}
	return e.Describe(), nil
}

// Describe returns the chest as [Inspect] shows it.
func (c PlacedChest) Describe() Table {
	return Table{}.
		With("id", String(c.ID)).
		With("kind", String("chest")).
		With("item", String(c.Item.ID())).
		With("at", c.Cell.Position().value()).
		With("slots", c.Contents.value())
}

// Describe returns the entity as [Inspect] shows it.
func (e Entity) Describe() Table {
	t := Table{}.
		With("id", String(e.ID())).
		With("kind", String("mob")).
		With("name", String(e.Name())).
		With("at", e.at.value()).
		With("hp", Number(e.hp)).
		With("stats", e.stats.value()).
		With("effects", listOf(slices.Values(e.Effects()), TimedEffect.value))
	if !e.isPlayer() {
		return t
	}
	weapon, _ := e.gear.weapon.Slot(0)
	armor, _ := e.gear.armor.Slot(0)
	return t.
		With("kind", String("player")).
		With("respawn", e.profile.respawn.value()).
		With("cursor", e.cursor.value()).
		With("inventory", e.inventory.value()).
		With("equipment", e.gear.equipment.value()).
		With("weapon", weapon.value()).
		With("armor", armor.value())
}
