package simulation_test

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// roll returns the drops that come up. Their counts may exceed a stack.
// A sure one takes no random number.
func (t *turn) roll(drops []engine.DropSpec) (rolled []stack) {
	for _, drop := range drops {
		if chance := drop.Chance.Or(1); chance == 1 || t.draw() < chance {
			rolled = append(rolled, stack{Item: drop.Item, Count: drop.Count.Or(1)})
		}
	}
	return rolled
}

func (t *turn) mine(r engine.Mine) {
	p, cell := t.player(r.Actor), cellOf(r.At)
	t.need(t.contains(r.At), engine.OutOfBounds)
	t.need(t.filled(r.At), engine.NoBlock)
	if p == nil {
		return
	}
	block := t.blocks[cell]
	t.need(p.reaches(r.At), engine.OutOfReach)
	t.need(items[p.Containers["weapon"][0].Item].MiningPower >= items[block].Hardness, engine.TooHard)
	t.emit("mined", p, block, 0, corner(cell))

	gained := slots{newStack(block, 1)}
	if id := t.chestAt(cell); id != "" {
		gained[0].Slots = t.chests[id].Slots
		delete(t.chests, id)
	}
	if drops, replaced := items[block].Drops.Get(); replaced {
		gained = nil
		for _, drop := range t.roll(drops) {
			gained = append(gained, inStacks(drop.Item, drop.Count)...)
			t.emit("found", p, drop.Item, drop.Count, corner(cell))
		}
	}
	for _, s := range gained {
		t.need(p.Containers["inventory"].add(s).empty(), engine.NoRoom)
	}
	delete(t.blocks, cell)
}

func (t *turn) place(r engine.Place) {
	p, cell := t.player(r.Actor), cellOf(r.At)
	t.needEmptyCell(r.At)
	t.need(!slices.ContainsFunc(t.entities, func(e *entity) bool { return cellOf(e.At) == cell }), engine.Occupied)
	if p == nil {
		return
	}
	t.need(p.reaches(r.At), engine.OutOfReach)
	t.need(!p.Cursor.empty(), engine.CursorEmpty)
	kind := items[p.Cursor.Item].Kind
	t.need(kind == engine.KindPlaceable || kind == engine.KindChest, engine.WrongKind)
	if kind == engine.KindChest {
		id := r.ID.Or(t.generatedID)
		t.needFreeID(id)
		t.chests[id], t.output = chest{cell, p.Cursor.Slots.copy()}, object{"id": id}
	}
	t.emit("placed", p, p.Cursor.Item, 0, corner(cell))
	t.blocks[cell], p.Cursor = p.Cursor.Item, p.Cursor.less(1)
}

// A stack tops up its like anywhere in the pile, and only the rest goes on top.
func (t *turn) pileUp(cell engine.Cell, s stack) {
	pile := t.ground[cell]
	for i := range pile {
		s = pile[i].topUp(s)
	}
	if !s.empty() {
		t.ground[cell] = append(pile, s)
	}
}

func (t *turn) drop(r engine.Drop) {
	p := t.player(r.Actor)
	if p == nil {
		return
	}
	at := r.At.Or(p.At)
	t.needEmptyCell(at)
	t.need(p.reaches(at), engine.OutOfReach)
	t.need(!p.Cursor.empty(), engine.CursorEmpty)
	t.emit("dropped", p, p.Cursor.Item, p.Cursor.Count, corner(cellOf(at)))
	t.pileUp(cellOf(at), p.Cursor)
	p.Cursor = stack{}
}

func (t *turn) pickUp(r engine.PickUp) {
	p := t.player(r.Actor)
	if p == nil {
		return
	}
	t.need(p.Cursor.empty(), engine.CursorFull)
	at := r.At.Or(p.At)
	// A pile in the player's own cell is the nearest, even if another cell's corner is closer.
	if _, given := r.At.Get(); !given && len(t.ground[cellOf(at)]) == 0 {
		cell, found := t.nearest(p.At, func(c engine.Cell) bool { return len(t.ground[c]) > 0 && p.reaches(corner(c)) })
		at = corner(cell)
		if !t.need(found, engine.NothingHere) {
			return
		}
	}
	t.need(t.contains(at), engine.OutOfBounds)
	t.need(p.reaches(at), engine.OutOfReach)
	pile := t.ground[cellOf(at)]
	if !t.need(len(pile) > 0, engine.NothingHere) {
		return
	}
	p.Cursor, t.ground[cellOf(at)] = pile[len(pile)-1], pile[:len(pile)-1]
	if len(pile) == 1 {
		delete(t.ground, cellOf(at))
	}
	t.emit("picked_up", p, p.Cursor.Item, p.Cursor.Count, corner(cellOf(at)))
}
