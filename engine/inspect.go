package engine

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// Inspect changes nothing, and is answered even while the world is paused. Its output describes what
// the one field given names, or with none the whole world. It holds every pack's data on those things.
type Inspect struct {
	Target Optional[string]   // an entity or a placed chest
	At     Optional[Position] // a cell
	Data   Optional[string]   // a pack, for its data
	View   Optional[string]   // a player, for what each pack lets them see; see [WorldState.View]
}

var operator = Reader{All: true}

// Type returns "inspect".
func (Inspect) Type() string { return "inspect" }

func (r Inspect) fields(c *codec) Request {
	optional(c, "target", &r.Target, textFormat)
	optional(c, "at", &r.At, positionFormat)
	optional(c, "data", &r.Data, textFormat)
	optional(c, "view", &r.View, textFormat)
	return decoded(c, r)
}

func (r Inspect) handle(tx *Tx) (Value, error) {
	w := &tx.world
	switch {
	case RequestTable(r).Size() > 2:
		return nil, reject(BadRequest, `give at most one of "target", "at", "data" and "view"`)
	case r.Data.given:
		if !w.packs.Has(r.Data.value) {
			return nil, reject(BadRequest, "unknown pack %q%s", r.Data.value, suggest.Choices(r.Data.value, slices.Collect(w.packs.Keys())))
		}
		return w.Data(r.Data.value), nil
	case r.View.given:
		return w.View(r.View.value)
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
	if pile, ok := w.ground.Get(c.key()); ok {
		t = t.With("ground", operator.Pile(Pile{c, pile.slots}).Field("stacks"))
	}
	return operator.Attached(t, *w, c)
}

func (w *WorldState) describeHolder(id string) (Value, error) {
	if chest, ok := w.Chest(id); ok {
		return operator.Attached(operator.Chest(chest), *w, chest.Cell), nil
	}
	if !w.ids.Has(id) {
		present := func(kind holderKind) bool { return kind != anAbsentPlayer }
		return nil, reject(UnknownEntity, "unknown entity or chest %q%s", id, suggest.Hint(id, w.idsLike(id, present)))
	}
	e, err := w.entity(id)
	if err != nil {
		return nil, err
	}
	return operator.Entity(*e), nil
}
